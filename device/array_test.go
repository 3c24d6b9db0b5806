package device_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
)

func TestViewsReadAndWriteTheirElements(t *testing.T) {
	type array = device.Array[complex64]
	cases := map[string]struct {
		view  func(array) array
		shape []int
		cells []int
		conj  bool
	}{
		"row":       {func(a array) array { return a.Index(0, 1) }, []int{3}, []int{3, 4, 5}, false},
		"element":   {func(a array) array { return a.Index(1, 2).Index(0, 0) }, []int{}, []int{2}, false},
		"block":     {func(a array) array { return a.Slice(1, 1, 3) }, []int{2, 2}, []int{1, 2, 4, 5}, false},
		"nothing":   {func(a array) array { return a.Slice(1, 3, 3) }, []int{2, 0}, nil, false},
		"step":      {func(a array) array { return a.Reshape(6).Step(0, 4) }, []int{2}, []int{0, 4}, false},
		"reverse":   {func(a array) array { return a.Reverse(0) }, []int{2, 3}, []int{3, 4, 5, 0, 1, 2}, false},
		"permute":   {func(a array) array { return a.Permute(1, 0) }, []int{3, 2}, []int{0, 3, 1, 4, 2, 5}, false},
		"conjugate": {func(a array) array { return a.Conj() }, []int{2, 3}, []int{0, 1, 2, 3, 4, 5}, true},
		"adjoint":   {func(a array) array { return a.H() }, []int{3, 2}, []int{0, 3, 1, 4, 2, 5}, true},
		"twice":     {func(a array) array { return a.H().Conj().T() }, []int{2, 3}, []int{0, 1, 2, 3, 4, 5}, false},
		"strided":   {func(a array) array { return a.Strided(5, []int{3}, []int{-2}) }, []int{3}, []int{5, 3, 1}, false},
	}
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		for name, c := range cases {
			s, stored := d.Stream(), []complex64{1i, 1 + 1i, 2 + 1i, 3 + 1i, 4 + 1i, 5 + 1i}
			a, sign := devtest.Upload(t, s, stored, 2, 3), float32(1)
			if c.conj {
				sign = -1
			}
			want, written := make([]complex64, len(c.cells)), make([]complex64, len(c.cells))
			for i, cell := range c.cells {
				want[i] = complex(float32(cell), sign)
				written[i], stored[cell] = complex(float32(10+i), 2), complex(float32(10+i), 2*sign)
			}
			view := c.view(a)
			require.Equal(t, c.shape, view.Shape(), name)
			require.Same(t, d, view.Device())
			require.Equal(t, want, devtest.Download(t, s, view), name)
			clone, err := view.Clone(s)
			require.NoError(t, err)
			require.NoError(t, view.Set(s, written))
			require.Equal(t, stored, devtest.Download(t, s, a), name)
			require.Equal(t, want, devtest.Download(t, s, clone.Reshape(len(want))), name)
		}
	})
}

func TestNewGivesZerosOfAnyShape(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		for want, shape := range map[int][]int{1: nil, 0: {3, 0, 2}, 255: {255}, 257: {257}, 30: {2, 3, 5}} {
			a, err := device.New[uint8](d.Stream(), shape...)
			require.NoError(t, err)
			require.Equal(t, make([]uint8, want), devtest.Download(t, d.Stream(), a))
		}
		for _, shape := range [][]int{{-1}, {math.MaxInt, 2}, make([]int, 9)} {
			require.ErrorIs(t, errOf(device.New[uint8](d.Stream(), shape...)), device.ErrShape)
		}
	})
}

func TestRefusalsNameTheCauseAndChangeNothing(t *testing.T) {
	foreign := devtest.Upload(t, devtest.Open(t, device.Select("host")).Stream(), []float32{0, 0, 0, 0}, 2, 2)
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		a, b := devtest.Upload(t, s, []float32{1, 2, 3, 4}, 2, 2), devtest.Upload(t, s, []float32{5, 6, 7, 8}, 2, 2)
		repeated, failed, out := a.Index(0, 0).Broadcast(2, 2), b.Index(0, 2).Conj().H(), []float32{9, 9, 9}
		require.Zero(t, failed.Len())
		for want, err := range map[string]error{
			"device.Copy: wrong shape: dst is [2 2] and src is [4]":    device.Copy(s, a, b.Reshape(4)),
			"device.Copy: src: wrong shape: no index 2 on axis 0":      device.Copy(s, a, failed),
			"device.Copy: dst: an output cannot be a broadcast":        device.Copy(s, repeated, b),
			"device.Copy: src: the array belongs to another device":    device.Copy(s, a, foreign),
			"device.Set: array: an output cannot be a broadcast":       repeated.Set(s, []float32{0, 0, 0, 0}),
			"device.Set: wrong shape: the slice has 3 elements":        a.Set(s, out),
			"device.Download: wrong shape: the slice has 3 elements":   a.Download(s, out),
			"device.Upload: wrong shape: the slice has 3 elements":     errOf(device.Upload(s, out, 2, 2)),
			"device.Clone: array: the array belongs to another device": errOf(foreign.Clone(s)),
		} {
			require.ErrorContains(t, err, want)
		}
		require.Equal(t, []float32{1, 2, 3, 4}, devtest.Download(t, s, a))
		require.Equal(t, []float32{9, 9, 9}, out)
	})
}
