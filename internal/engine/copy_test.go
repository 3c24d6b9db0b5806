package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// One type of each size, and a real type of the size that is also conjugated.
var copyTypes = []kernels.Type{kernels.Uint8, kernels.Int16, kernels.Float32, kernels.Int64, kernels.Complex64, kernels.Complex128}

// noise is a vector of random bits, NaNs of any payload among them, and the bytes that it should hold.
type noise struct {
	engine.View
	want []byte
}

func newNoise(t require.TestingT, s *engine.Stream, typ kernels.Type, n int, seed byte) noise {
	data := make([]byte, n*typ.Size())
	_, err := rand.NewChaCha8([32]byte{seed}).Read(data)
	require.NoError(t, err)
	v, err := s.Upload(typ, engine.Flat(data), n)
	require.NoError(t, err)
	return noise{v, data}
}

// checkCopy copies between views of two vectors, which may be one, and checks every byte of the destination's.
func checkCopy(t require.TestingT, s *engine.Stream, to, from noise, dst, src engine.View) {
	size, before, srcCells := dst.Buf.Type.Size(), slices.Clone(from.want), cellsOf(src)
	if dstCells := cellsOf(dst); repeats(dstCells) {
		require.ErrorContains(t, s.Copy(dst, src), "dst: an output cannot be")
	} else {
		require.NoError(t, s.Copy(dst, src))
		for i, cell := range dstCells {
			copy(to.want[cell*size:], before[srcCells[i]*size:][:size])
			if dst.Conj != src.Conj {
				to.want[cell*size+size-1] ^= 0x80
			}
		}
	}
	got := make([]byte, len(to.want))
	require.NoError(t, s.Read(engine.Flat(got), to.View))
	require.True(t, slices.Equal(to.want, got), "the copy to %+v from %+v is wrong", dst, src)
}

func eachCopyType(t *testing.T, test func(*testing.T, *engine.Stream, kernels.Type)) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		for _, typ := range copyTypes {
			if !typ.IsDouble() || d.Info().Float64 {
				t.Run(typ.String(), func(t *testing.T) { test(t, inner(d.Stream()), typ) })
			}
		}
	})
}

// drawPacked returns a view that fills most of the start of whole, with its axes in any order and direction.
func drawPacked(t *rapid.T, whole engine.View, shape []int) engine.View {
	strides, n := make([]int, len(shape)), 1
	for _, axis := range drawOrder(t, len(shape)) {
		strides[axis] = n
		n = n*shape[axis] + between(t, 0, 1, "padding")
	}
	v := whole.Strided(between(t, 0, 5, "offset"), shape, strides)
	for axis := range shape {
		if between(t, 0, 2, "reverse") == 2 {
			v = v.Reverse(axis)
		}
	}
	return v
}

func TestCopyBetweenAnyTwoViews(t *testing.T) {
	eachCopyType(t, func(t *testing.T, s *engine.Stream, typ kernels.Type) {
		property(t, "200", func(t *rapid.T) {
			to, from := newNoise(t, s, typ, 800, 1), newNoise(t, s, typ, 800, 2)
			defer to.Buf.Close()
			defer from.Buf.Close()
			if rapid.Bool().Draw(t, "one buffer") {
				from = to
			}
			shape := drawSmallShape(t)
			draw := func(whole engine.View) engine.View {
				if rapid.Bool().Draw(t, "conjugate") {
					whole = whole.Conjugate()
				}
				if between(t, 0, 2, "layout") == 2 {
					return drawStrided(t, whole, shape)
				}
				return drawPacked(t, whole, shape)
			}
			checkCopy(t, s, to, from, draw(to.View), draw(from.View))
		})
	})
}

func TestCopyAcrossTilesAndAllAxes(t *testing.T) {
	eachCopyType(t, func(t *testing.T, s *engine.Stream, typ kernels.Type) {
		for _, shape := range [][]int{{9001}, {131, 67}, {4099, 3}, {2, 4099}, {3, 65, 33}, {2, 3, 2, 3, 2, 3, 2, 5}} {
			t.Run(fmt.Sprint(shape), func(t *testing.T) {
				n, backwards, order := size(shape), slices.Clone(shape), make([]int, len(shape))
				slices.Reverse(backwards)
				for i := range order {
					order[i] = len(order) - 1 - i
				}
				to, from := newNoise(t, s, typ, n+1, 1), newNoise(t, s, typ, n+1, 2)
				rows := func(v noise, at int) engine.View { return v.Slice(0, at, at+n).Reshape(shape...) }
				columns := from.Slice(0, 0, n).Reshape(backwards...).Permute(order...)
				checkCopy(t, s, to, from, rows(to, 1), columns.Conjugate())
				checkCopy(t, s, to, from, rows(to, 0), rows(from, 1).Reverse(0))
				checkCopy(t, s, to, from, rows(to, 1), from.Index(0, 3).Broadcast(shape...))
				checkCopy(t, s, from, from, rows(from, 1), rows(from, 0))
				checkCopy(t, s, from, from, columns, rows(from, 0))
				checkCopy(t, s, from, from, columns, columns.Conjugate())
			})
		}
	})
}

func TestCopyObeysTheWorkGroupLimit(t *testing.T) {
	for _, limit := range []int{1, 100} {
		s := inner(devtest.OpenCL(t, devtest.Pose(func(target *kernels.Target) {
			devtest.SmallGPU(target)
			target.MaxGroup = limit
		})).Stream())
		to, from := newNoise(t, s, kernels.Float32, 37*41, 1), newNoise(t, s, kernels.Float32, 37*41, 2)
		checkCopy(t, s, to, from, to.Reshape(37, 41), from.Reshape(41, 37).T())
	}
}
