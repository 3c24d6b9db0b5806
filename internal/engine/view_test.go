package engine_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

func hostVector(t *testing.T, n int) engine.View {
	v, err := inner(devtest.Open(t, device.Select("host")).Stream()).Alloc(kernels.Complex64, n)
	require.NoError(t, err)
	return v
}

func TestViewsMatchAnIndexModel(t *testing.T) {
	whole := hostVector(t, 6*6*6*6)
	property(t, "3000", func(t *rapid.T) {
		shape := rapid.SliceOfN(rapid.IntRange(1, 6), 1, 4).Draw(t, "shape")
		v := whole.Slice(0, 0, size(shape)).Reshape(shape...)
		m := model{shape: shape}
		for i := range size(shape) {
			m.cells = append(m.cells, i)
		}
		for range between(t, 1, 7, "steps") {
			if v.Rank == 0 {
				break
			}
			v, m = viewSteps[between(t, 0, len(viewSteps)-1, "operation")](t, v, m, between(t, 0, v.Rank-1, "axis"))
			require.NoError(t, v.Err())
			require.Equal(t, m.shape, v.Dims())
			require.Equal(t, m.cells, cellsOf(v))
			require.Equal(t, len(m.cells), v.Len())
			consecutive := true
			for i, cell := range m.cells {
				consecutive = consecutive && cell == m.cells[0]+i
			}
			require.Equal(t, consecutive, v.Contiguous())
		}
	})
}

func TestStridedRefusesExactlyWhatReachesOutside(t *testing.T) {
	const start, length = 7, 20
	part := hostVector(t, 40).Slice(0, start, start+length)
	property(t, "2000", func(t *rapid.T) {
		want := engine.View{Rank: between(t, 0, 3, "rank"), Offset: between(t, -2, length+1, "offset")}
		for axis := range want.Rank {
			want.Shape[axis], want.Strides[axis] = between(t, 0, 4, "extent"), between(t, -8, 8, "stride")
		}
		got := part.Strided(want.Offset, want.Dims(), want.Strides[:want.Rank])
		if slices.ContainsFunc(cellsOf(want), func(cell int) bool { return cell < 0 || cell >= length }) {
			require.ErrorIs(t, got.Err(), engine.ErrShape)
			return
		}
		require.NoError(t, got.Err())
		want.Offset += start
		require.Equal(t, cellsOf(want), cellsOf(got))
	})
}

func TestBadViewsCarryTheirErrorThroughEveryOperation(t *testing.T) {
	const huge = math.MaxInt
	vector := hostVector(t, 6)
	m, one := vector.Reshape(2, 3), vector.Index(0, 0)
	for name, bad := range map[string]engine.View{
		"slice past the end":       m.Slice(1, 0, 4),
		"slice backwards":          m.Slice(1, 2, 1),
		"slice before the start":   m.Slice(1, -1, 1),
		"negative axis":            m.Reverse(-1),
		"missing axis":             m.Reverse(2),
		"step of zero":             m.Step(0, 0),
		"index past the end":       m.Index(0, 2),
		"negative index":           m.Index(0, math.MinInt),
		"short permutation":        m.Permute(0),
		"repeated axis":            m.Permute(0, 0),
		"long permutation":         m.Permute(0, 1, 2, 3, 4, 5, 6, 7, 8),
		"broadcast to fewer axes":  m.Broadcast(3),
		"broadcast of a long axis": m.Broadcast(4, 3),
		"broadcast that wraps":     one.Broadcast(huge/2+1, 4),
		"empty and yet wraps":      one.Broadcast(huge, 0, huge),
		"nine axes":                one.Broadcast(1, 1, 1, 1, 1, 1, 1, 1, 1),
		"reshape of another size":  m.Reshape(5),
		"reshape of negatives":     m.Reshape(-2, -3),
		"reshape that wraps to 6":  m.Reshape(huge, huge, 6),
		"reshape that must copy":   m.T().Reshape(6),
		"stride that wraps to 0":   vector.Strided(0, []int{5}, []int{huge/2 + 1}),
		"most negative stride":     vector.Strided(0, []int{3}, []int{math.MinInt}),
		"huge offset":              vector.Strided(huge, []int{2}, []int{1}),
		"too few strides":          vector.Strided(0, []int{2, 2}, []int{1}),
		"strides over strides":     m.T().Strided(0, []int{2}, []int{1}),
	} {
		t.Run(name, func(t *testing.T) {
			require.ErrorIs(t, bad.Err(), engine.ErrShape)
			for _, next := range []engine.View{
				bad.Slice(0, 0, 0), bad.Step(0, 1), bad.Index(0, 0), bad.Reverse(0), bad.T(), bad.Conjugate(),
				bad.Permute(), bad.Permute(0), bad.Broadcast(2), bad.Reshape(), bad.Strided(0, nil, nil),
			} {
				require.Equal(t, bad.Err(), next.Err())
				require.Same(t, vector.Buf, next.Buf, "closing a failed view must still close its buffer")
			}
		})
	}
}

func TestHugeViewsCountWithoutWrapping(t *testing.T) {
	one := hostVector(t, 1)
	wide := one.Broadcast(math.MaxInt)
	thirds, last := wide.Step(0, 3), wide.Step(0, math.MaxInt).Reverse(0)
	require.Equal(t, math.MaxInt, wide.Len())
	require.Equal(t, math.MaxInt/3+1, thirds.Len())
	require.Equal(t, []int{0}, cellsOf(last))
	require.True(t, engine.Overlap(&wide, &one))
	require.Error(t, engine.CheckOutput("dst", &wide))
	_, err := one.Buf.Device().Stream().Clone(wide)
	require.ErrorIs(t, err, engine.ErrOutOfMemory)
}

func drawSmallShape(t *rapid.T) []int {
	return rapid.SliceOfN(rapid.SampledFrom([]int{2, 3, 4, 5, 1, 0}), 0, 4).Draw(t, "shape")
}

func TestOverlapMatchesBruteForce(t *testing.T) {
	whole, other := hostVector(t, 500), hostVector(t, 500)
	property(t, "5000", func(t *rapid.T) {
		v, w := drawStrided(t, whole, drawSmallShape(t)), drawStrided(t, whole, drawSmallShape(t))
		vCells, wCells := cellsOf(v), cellsOf(w)
		shared := slices.ContainsFunc(vCells, func(cell int) bool { return slices.Contains(wCells, cell) })
		require.Equal(t, shared, engine.Overlap(&v, &w))
		if len(vCells) > 0 {
			require.Equal(t, v.SameShape(&w) && slices.Equal(vCells, wCells), engine.Same(&v, &w))
		}
		w.Buf = other.Buf
		require.False(t, engine.Overlap(&v, &w))
	})
}

func TestCheckOutputMatchesBruteForce(t *testing.T) {
	whole := hostVector(t, 500)
	property(t, "5000", func(t *rapid.T) {
		v := drawStrided(t, whole, drawSmallShape(t))
		if err := engine.CheckOutput("dst", &v); repeats(cellsOf(v)) {
			require.ErrorContains(t, err, "dst: ")
		} else {
			require.NoError(t, err)
		}
	})
}

func TestBlocksOfALargeMatrixAreToldApart(t *testing.T) {
	const n = 1 << 15
	m := engine.View{Buf: hostVector(t, 1).Buf, Rank: 2, Shape: [engine.MaxRank]int{n, n}, Strides: [engine.MaxRank]int{n, 1}}
	for _, c := range []struct {
		v, w   engine.View
		shared bool
	}{
		{m.Slice(1, 0, n/2), m.Slice(1, n/2, n).T(), false},
		{m.Slice(1, 0, n/2+1), m.Slice(1, n/2, n).T(), true},
		{m.Step(1, 2), m.Slice(1, 1, n).Step(1, 2).Reverse(0), false},
		{m.Step(0, 4), m.Slice(0, 1, n).Step(0, 6), false},
		{m.Index(1, 5), m.Index(0, 9).Slice(0, 6, n), false},
		{m.Index(1, 5), m.Index(0, 9), true},
	} {
		require.Equal(t, c.shared, engine.Overlap(&c.v, &c.w), "%v and %v", c.v, c.w)
		require.NoError(t, engine.CheckOutput("dst", &c.w))
	}
}
