package stress

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/array"
	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/imaging"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/lapack"
	"github.com/clnum/clnum/random"
)

// A huge array has this many rows and columns, so its last row lies past element 2^31.
const (
	hugeRows, hugeColumns = 1<<21 + 3, 1 << 10
	hugeLen               = hugeRows * hugeColumns
)

// huge returns a huge array of zeros, or skips the test if the device has no room for two of them.
func huge[T uint8 | float32](t *testing.T, elementBytes int64) (*run, device.Array[T]) {
	if !*long {
		t.Skip("it needs -long")
	}
	d := devtest.OpenCL(t)
	if info := d.Info(); info.MaxAlloc < hugeLen*elementBytes || info.Memory < 2*hugeLen*elementBytes {
		t.Skip("the device has too little memory")
	}
	r := &run{s: d.Stream()}
	a := r.zeros[T](hugeRows, hugeColumns)
	require.NoError(t, r.err)
	return r, a
}

func last[T device.Element](t *testing.T, s *device.Stream, a device.Array[T]) T {
	return devtest.Download(t, s, a.Reshape(a.Len()).Index(0, a.Len()-1))[0]
}

func TestBytesPast2To31(t *testing.T) {
	r, a := huge[uint8](t, 1)
	s, flat, b, total := r.s, a.Reshape(hugeLen), r.zeros[uint8](hugeRows, hugeColumns), r.zeros[int64](1)

	require.NoError(t, array.Assign(s, flat, array.Index(0, hugeLen).Div(array.Const[int64](1 << 30)).As[uint8]()))
	require.NoError(t, array.Sum(s, total, array.Of(flat).As[int64]()))
	require.EqualValues(t, 1<<30+2*(hugeLen-1<<31), last(t, s, total))
	require.NoError(t, array.ArgMax(s, total, array.Of(flat)))
	require.EqualValues(t, int64(1<<31), last(t, s, total))

	require.NoError(t, device.Copy(s, b, a.Reverse(1)))
	require.EqualValues(t, 2, last(t, s, b))
	require.NoError(t, array.CumMax(s, b.Reshape(hugeLen), array.Of(flat).Offset(1), 0))
	require.EqualValues(t, 3, last(t, s, b))
	require.NoError(t, imaging.Box(s, b, a, 3, 3, imaging.Replicate))
	require.EqualValues(t, 2, last(t, s, b))
}

func TestVectorsAndMatricesPast2To31(t *testing.T) {
	r, a := huge[float32](t, 4)
	s, flat := r.s, a.Reshape(hugeLen)
	ones, column, row := r.upload([]float32{1}), r.zeros[float32](hugeRows), r.zeros[float32](hugeColumns)

	require.NoError(t, flat.Index(0, hugeLen-1).Set(s, []float32{3}))
	require.NoError(t, blas.Scal(s, 2, flat))
	at, err := blas.Iamax(s, flat)
	require.NoError(t, err)
	require.Equal(t, hugeLen-1, at)
	dot, err := blas.Dot(s, flat, flat)
	require.NoError(t, err)
	require.EqualValues(t, 36, dot)

	require.NoError(t, blas.Gemv(s, 1, a, ones.Broadcast(hugeColumns), 0, column))
	require.EqualValues(t, 6, last(t, s, column))
	require.NoError(t, blas.Gemv(s, 1, a.T(), column, 0, row))
	require.EqualValues(t, 36, last(t, s, row))
	require.NoError(t, blas.Ger(s, 1, column, row, a))
	require.EqualValues(t, 6+6*36, last(t, s, a))
	norm, err := lapack.Lange(s, lapack.MaxAbs, a)
	require.NoError(t, err)
	require.EqualValues(t, 6+6*36, norm)

	const depth = 128
	require.NoError(t, blas.Gemm(s, 1, column.Broadcast(depth, hugeRows).T(), row.Broadcast(depth, hugeColumns), 1, a))
	require.EqualValues(t, 6+6*36*(1+depth), last(t, s, a))
	corner := r.zeros[float32](depth, depth)
	require.NoError(t, blas.Gemm(s, 1, column.Broadcast(depth, hugeRows), a.Slice(1, hugeColumns-depth, hugeColumns), 0, corner))
	require.EqualValues(t, 6*(6+6*36*(1+depth)), last(t, s, corner))
}

func TestNoiseAndTransformsPast2To31(t *testing.T) {
	r, a := huge[float32](t, 4)
	s, lastRow, want := r.s, a.Index(0, hugeRows-1), r.zeros[float32](hugeColumns)

	require.NoError(t, random.New(1).Uniform(s, a, 0, 1))
	skipped := random.New(1)
	skipped.Skip(hugeLen - hugeColumns)
	require.NoError(t, skipped.Uniform(s, want, 0, 1))
	require.Equal(t, devtest.Download(t, s, want), devtest.Download(t, s, lastRow))

	require.NoError(t, fft.TrigForward(s, fft.DCT2, want, want))
	require.NoError(t, fft.TrigForward(s, fft.DCT2, a, a, fft.Axes(1)))
	require.InDeltaSlice(t, devtest.Download(t, s, want), devtest.Download(t, s, lastRow), 1e-4*math.Sqrt(hugeColumns))
}
