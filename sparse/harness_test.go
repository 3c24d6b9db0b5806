package sparse_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/sparse"
)

// matrix is a matrix on the host.
type matrix[T sparse.Scalar] struct {
	rows, cols int
	entries    []sparse.Triplet[T]
}

func (m *matrix[T]) add(row, col int, value complex128) {
	m.entries = append(m.entries, sparse.Triplet[T]{Row: row, Col: col, Value: scalars.From[T](value)})
}

func (m matrix[T]) on(t *testing.T, s *device.Stream) *sparse.CSR[T] {
	t.Helper()
	a, err := sparse.FromTriplets(s, m.rows, m.cols, m.entries)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, a.Close()) })
	return a
}

// withLengths returns a matrix whose rows have these numbers of Gaussian entries, shuffled.
func withLengths[T sparse.Scalar](cols int, lengths ...int) matrix[T] {
	m, rng := matrix[T]{rows: len(lengths), cols: cols}, rand.New(rand.NewPCG(1, 2))
	order := rng.Perm(cols)
	for row, length := range lengths {
		first := rng.IntN(cols - length + 1)
		for _, col := range order[first : first+length] {
			m.add(row, col, complex(rng.NormFloat64(), rng.NormFloat64()))
		}
	}
	rng.Shuffle(len(m.entries), func(i, j int) { m.entries[i], m.entries[j] = m.entries[j], m.entries[i] })
	return m
}

func triplets[T sparse.Scalar](t require.TestingT, s *device.Stream, a *sparse.CSR[T]) []sparse.Triplet[T] {
	entries, err := a.Triplets(s)
	require.NoError(t, err)
	return entries
}

// hostAndDevice is [devtest.Devices] without the poses, each of which would build BLAS's programs again.
func hostAndDevice(t *testing.T, test func(*testing.T, *device.Device)) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		if !strings.HasSuffix(t.Name(), "-as-gpu") {
			test(t, d)
		}
	})
}
