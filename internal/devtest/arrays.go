package devtest

import (
	"math"
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// Upload is [device.Upload] that must succeed.
func Upload[T device.Element](t require.TestingT, s *device.Stream, values []T, shape ...int) device.Array[T] {
	a, err := device.Upload(s, values, shape...)
	require.NoError(t, err)
	return a
}

// Download returns the elements of a in row-major order.
func Download[T device.Element](t require.TestingT, s *device.Stream, a device.Array[T]) []T {
	out := make([]T, a.Len())
	require.NoError(t, a.Download(s, out))
	return out
}

// NaNs returns n elements whose every part is NaN.
func NaNs[T kernels.Scalar](n int) []T {
	return slices.Repeat([]T{scalars.From[T](complex(math.NaN(), math.NaN()))}, n)
}

// Layout says how a guarded array lies in its buffer. The zero value is
// contiguous and row-major, with guard cells only before and after.
type Layout struct {
	Offset  int   // Extra guard cells before the first element, which misalign it.
	Pad     int   // Guard cells after each run along the fastest axis.
	Gap     int   // Guard cells between neighbours on the fastest axis.
	Order   []int // The axes from slowest to fastest. Nil is row-major.
	Reverse []int // Axes that run backwards.
	Conj    bool
}

// Guarded is an array among guard cells. They hold NaN, so that reading one
// spoils the result, and [Guarded.Result] checks that none was written.
type Guarded[T kernels.Scalar] struct {
	device.Array[T]
	whole device.Array[T]
	cells []int // The place of each element in whole.
	conj  bool
}

const guardCells = 64

// guard has a payload that arithmetic on other NaNs does not produce.
func guard[T kernels.Scalar]() T {
	nan := math.Float64frombits(0x7FFD_5A5A_0000_0000)
	return scalars.From[T](complex(nan, nan))
}

// NewGuarded lays values, given in row-major order, out on the device. Nil values are all NaN.
func NewGuarded[T kernels.Scalar](t require.TestingT, s *device.Stream, values []T, layout Layout, shape ...int) Guarded[T] {
	strides, size := layout.strides(shape)
	offset := guardCells + layout.Offset
	for _, axis := range layout.Reverse {
		offset += max(shape[axis]-1, 0) * strides[axis]
		strides[axis] = -strides[axis]
	}
	g := Guarded[T]{cells: []int{offset}, conj: layout.Conj}
	for axis, extent := range shape {
		cells := make([]int, 0, len(g.cells)*extent)
		for _, cell := range g.cells {
			for i := range extent {
				cells = append(cells, cell+i*strides[axis])
			}
		}
		g.cells = cells
	}
	if values == nil {
		values = NaNs[T](len(g.cells))
	}
	require.Len(t, values, len(g.cells))
	data := slices.Repeat([]T{guard[T]()}, size+layout.Offset+2*guardCells)
	for i, cell := range g.cells {
		data[cell] = g.stored(values[i])
	}
	g.whole = Upload(t, s, data)
	if g.Array = g.whole.Strided(offset, shape, strides); layout.Conj {
		g.Array = g.Conj()
	}
	require.NoError(t, g.Err())
	return g
}

func (l Layout) strides(shape []int) (strides []int, size int) {
	strides, size = make([]int, len(shape)), 1+l.Gap
	for i := range slices.Backward(shape) {
		axis := i
		if l.Order != nil {
			axis = l.Order[i]
		}
		strides[axis] = size
		if size *= shape[axis]; i == len(shape)-1 {
			size += l.Pad
		}
	}
	return strides, size
}

func (g Guarded[T]) stored(v T) T {
	if g.conj {
		return scalars.Conj(v)
	}
	return v
}

// Result returns the elements in row-major order, and requires every guard cell to be intact.
func (g Guarded[T]) Result(t require.TestingT, s *device.Stream) []T {
	data := Download(t, s, g.whole)
	values := make([]T, len(g.cells))
	for i, cell := range g.cells {
		values[i], data[cell] = g.stored(data[cell]), guard[T]()
	}
	intact := string(engine.Bytes([]T{guard[T]()}))
	for cell := range data {
		if string(engine.Bytes(data[cell:cell+1])) != intact {
			require.Failf(t, "a guard cell was written", "cell %d of %d holds %v", cell, len(data), data[cell])
		}
	}
	return values
}
