package blas_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
)

func second[V any](_ V, err error) error { return err }

func TestRefusalsNameTheCauseAndChangeNothing(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		a, c, x, y, short, closed := ones(t, s, 4, 4), ones(t, s, 4, 4), ones(t, s, 4), ones(t, s, 4), ones(t, s, 3), ones(t, s, 4)
		require.NoError(t, closed.Close())
		halves := devtest.Upload(t, s, make([]device.Float16, 16), 4, 4)
		type ratio = blas.Ratio[float32]
		for says, err := range map[string]error{
			"x is [3] and y is [4]: x must have the shape of y":     blas.Axpy(s, 2, short, y),
			"blas.Axpy: y: it shares elements with x":               blas.Axpy(s, 2, y.Reverse(0), y),
			"blas.Swap: wrong shape: x is [4] and y is [4 4]":       blas.Swap(s, y, c),
			"blas.Rot: x: it shares elements with y":                blas.Rot(s, y, y, 1, 1),
			"blas.Rotm: p: the flag 5":                              blas.Rotm(s, x, y, blas.RotmParams{Flag: 5}),
			"blas.Scal: x: an output cannot be a broadcast":         blas.Scal(s, 2, y.Broadcast(2, 4)),
			"blas.Geam: c: it shares elements with a":               blas.Geam(s, 1, c.T(), 1, a, c),
			"blas.Dgmm: side: 'x' is not Left or Right":             blas.Dgmm(s, 'x', a, x, c),
			"blas.ScalRatio: alpha.Num: wrong shape":                blas.ScalRatio(s, ratio{Const: 2, Num: x}, y),
			"blas.ScalRatio: x: it shares elements with alpha.Den":  blas.ScalRatio(s, ratio{Const: 2, Den: y.Index(0, 0)}, y),
			"blas.AxpbyRatio: beta.Den: the array: use after close": blas.AxpbyRatio(s, ratio{}, x, ratio{Den: closed}, y),
			"x is [4] and y is [3]: they must have the same length": second(blas.Dot(s, x, short)),
			"they must be n, n and a scalar, after":                 blas.DotTo(s, x, short, y.Index(0, 0)),
			"it takes vectors, and Nrm2To a batch":                  second(blas.Nrm2(s, a)),
			"blas.Iamax: x: the array: use after close":             second(blas.Iamax(s, closed)),
			"blas.Asum: the stream is nil":                          second(blas.Asum(nil, x)),
			"result is [3]: the last axis of x is reduced":          blas.SumTo(s, a, short),
			"blas.Nrm2To: result: it is complex64":                  blas.Nrm2To(s, x, device.Array[complex64]{}),
			"they must be m×n, n and m":                             blas.Gemv(s, 1, a, short, 0, y),
			"blas.Gemv: y: it shares elements with x":               blas.Gemv(s, 1, a, y, 0, y),
			"uplo: 'A' is not Upper or Lower":                       blas.Symv(s, 'A', 1, a, x, 0, y),
			"must have rows of kl+ku+1":                             blas.Gbmv(s, 1, blas.BandOf(a, 4, 1, 1), x, 0, y),
			"a band cannot have":                                    blas.Gbmv(s, 1, blas.BandOf(a, 4, -1, 4), x, 0, y),
			"has kl or ku 0, not 1 and 2":                           blas.Sbmv(s, 1, blas.BandOf(a, 4, 1, 2), x, 0, y),
			"blas.Tbsv: wrong shape: a is [4 5]":                    blas.Tbsv(s, blas.Unit, blas.BandOf(a, 5, 0, 3), y),
			"a packed triangle has n(n+1)/2":                        blas.Spmv(s, 1, blas.PackedOf(blas.Upper, x), x, 0, y),
			"blas.Tpmv: a: the array is the zero value":             blas.Tpmv(s, blas.Unit, blas.Packed[float32]{}, y),
			"blas.Trsv: diag: 0 is not one of the constants Unit":   blas.Trsv(s, blas.Upper, 0, a, y),
			"blas.Ger: a: it shares elements with x":                blas.Ger(s, 1, c.Index(0, 0), x, c),
			"blas.Syr: wrong shape: x is [3] and a is [4 4]":        blas.Syr(s, blas.Upper, 1, short, c),
			"they must be n×k and n×n":                              blas.Syrk(s, blas.Lower, 1, a.Slice(0, 0, 3), 0, c),
			"they must be n×n and m×n":                              blas.Trsm(s, blas.Right, blas.Upper, blas.Unit, 2, a, c.Slice(1, 0, 3)),
			"blas.Trmm: b: it shares elements with a":               blas.Trmm(s, blas.Left, blas.Upper, blas.Unit, 2, c, c),
			"blas.Symm: side:":                                      blas.Symm(s, 0, blas.Upper, 1, a, a, 0, c),
			"c: it is bfloat16, and must be float16 or float32":     blas.GemmHalf(s, 1, halves, halves, 0, device.Array[device.BFloat16]{}),
		} {
			require.ErrorContains(t, err, says)
		}
		for _, array := range []device.Array[float32]{a, c, x, y, short} {
			same(t, slices.Repeat([]float32{1}, array.Len()), devtest.Download(t, s, array))
		}
	})
}

func TestBatchAxesUpToTheLimit(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		a, x := devtest.Upload(t, s, []float32{1, 2, 3, 4}, 2, 2), devtest.Upload(t, s, []float32{5, 6}, 2)
		band, packed := blas.BandOf(a, 2, 0, 1), blas.PackedOf(blas.Upper, devtest.Upload(t, s, []float32{1, 2, 4}, 3))
		type array = device.Array[float32]
		for routine, c := range map[string]struct {
			call          func(out array) error
			want          []float32 // One vector of the output, which starts as ones.
			input, output string    // What an output of eight axes is refused for, if it is.
		}{
			"Gemv":  {func(y array) error { return blas.Gemv(s, 1, a, x, 0, y) }, []float32{17, 39}, "a", "y"},
			"Gbmv":  {func(y array) error { return blas.Gbmv(s, 1, band, x, 0, y) }, []float32{17, 18}, "a", "y"},
			"Trmv":  {func(x array) error { return blas.Trmv(s, blas.Upper, blas.NonUnit, a, x) }, []float32{3, 4}, "a", "x"},
			"Trttp": {func(p array) error { return blas.Trttp(s, a, blas.PackedOf(blas.Upper, p)) }, []float32{1, 2, 4}, "a", "p"},
			"SumTo": {func(r array) error { return blas.SumTo(s, a, r) }, []float32{3, 7}, "x", "result"},
			"DotTo": {func(r array) error { return blas.DotTo(s, a, x, r) }, []float32{17, 39}, "x", "result"},
			"Spmv":  {func(y array) error { return blas.Spmv(s, 1, packed, x, 0, y) }, []float32{17, 34}, "", ""},
			"Axpy":  {func(y array) error { return blas.Axpy(s, 2, x, y) }, []float32{11, 13}, "", ""},
		} {
			for _, batch := range [][]int{{2, 1, 2, 1, 2, 1}, {1, 2, 1, 2, 1, 2, 1}} {
				out, want := ones(t, s, append(batch, len(c.want))...), slices.Repeat(c.want, 8)
				if err := c.call(out); len(batch) == 7 && c.input != "" {
					require.ErrorIs(t, err, device.ErrShape, routine)
					require.ErrorContains(t, err, c.input+" would have 9 axes with the batch axes of "+c.output+", and an array has at most 8", routine)
					want = slices.Repeat([]float32{1}, len(want))
				} else {
					require.NoError(t, err, routine)
				}
				require.Equal(t, want, devtest.Download(t, s, out), routine)
			}
		}
	})
}

func TestEmptyOperands(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		none, wide, square, y, c := ones(t, s, 0), ones(t, s, 2, 0), ones(t, s, 0, 0), ones(t, s, 2), ones(t, s, 2, 2)
		for _, err := range []error{
			blas.Axpy(s, 1, none, none), blas.Gemv(s, 1, wide.T(), y, 0, none), blas.Ger(s, 1, y, none, wide),
			blas.Trsv(s, blas.Upper, blas.Unit, square, none), blas.Spr(s, 1, none, blas.PackedOf(blas.Lower, none)),
			blas.Trsm(s, blas.Left, blas.Upper, blas.Unit, 1, c, wide), blas.Symm(s, blas.Right, blas.Lower, 1, square, wide, 0, wide),
			blas.Gemv(s, 1, wide, none, 2, y), blas.Gbmv(s, 1, blas.BandOf(ones(t, s, 2, 1), 0, 0, 0), none, 2, y),
			blas.Syrk(s, blas.Upper, 1, wide, 3, c),
		} {
			require.NoError(t, err)
		}
		same(t, []float32{4, 4}, devtest.Download(t, s, y))
		same(t, []float32{3, 3, 1, 3}, devtest.Download(t, s, c))
	})
}

// everyFamily returns calls that between them launch each kind of kernel, on all ones, and what each leaves in y[0].
func everyFamily(t *testing.T, s *device.Stream, n int) (y device.Array[float32], calls map[string]func() error, want map[string]float32) {
	a, c, x := ones(t, s, n, n), ones(t, s, n, n), ones(t, s, n)
	y = c.Index(0, 0)
	first, size := y.Index(0, 0), float32(n)
	return y, map[string]func() error{
		"axpy": func() error { return blas.Axpy(s, 2, x, y) },
		"geam": func() error { return blas.Geam(s, 2, a.T(), 3, a, c) },
		"dot":  func() error { return blas.DotTo(s, x, x, first) },
		"gemv": func() error { return blas.Gemv(s, 1, a.T(), x, 0, y) },
		"symv": func() error { return blas.Symv(s, blas.Upper, 1, a, x, 0, y) },
		"ger":  func() error { return blas.Ger(s, 2, x, x, c) },
		"trsv": func() error { return blas.Trsv(s, blas.Upper, blas.NonUnit, a, y) },
		"gemm": func() error { return blas.Gemm(s, 1, a, a, 0, c) },
		"syrk": func() error { return blas.Herk(s, blas.Lower, 1, a, 0, c) },
		"symm": func() error { return blas.Symm(s, blas.Left, blas.Lower, 1, a, a, 0, c) },
		"trsm": func() error { return blas.Trsm(s, blas.Left, blas.Lower, blas.Unit, 5, a, c) },
		"trmm": func() error { return blas.Trmm(s, blas.Left, blas.Lower, blas.Unit, 7, a, c) },
	}, map[string]float32{
		"axpy": 3, "geam": 5, "dot": size, "gemv": size, "symv": size, "ger": 3, "trsv": 0, "gemm": size, "syrk": size, "symm": size, "trsm": 5, "trmm": 7,
	}
}

func TestEveryFamilyObeysWorkGroupLimits(t *testing.T) {
	for _, limit := range []int{1, 64} {
		d := devtest.OpenCL(t, devtest.Pose(func(t *kernels.Target) {
			devtest.SmallGPU(t)
			t.MaxGroup, t.LocalMemory = limit, 16<<10
		}))
		s := d.Stream()
		y, calls, want := everyFamily(t, s, 300)
		for name, call := range calls {
			require.NoError(t, y.Set(s, slices.Repeat([]float32{1}, y.Len())))
			devtest.RanKernel(t, d, call)
			require.Equal(t, want[name], devtest.Download(t, s, y)[0], "%s with work-groups of %d", name, limit)
		}
	}
}

func TestWarmCallsHardlyAllocateAndHoldNoMemory(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		if d.Info().Kind == device.Host {
			return
		}
		s := d.Stream()
		_, calls, _ := everyFamily(t, s, 200)
		if devtest.Engine(d).Arch == kernels.Hopper {
			const n = 4096 // Its products split numbers.
			a, b := devtest.Upload(t, s, make([]float32, n*n), n, n), devtest.Upload(t, s, make([]float32, n*n), n, n)
			calls["a large Trsm"] = func() error { return blas.Trsm(s, blas.Left, blas.Lower, blas.Unit, 1, a, b) }
		}
		for name, call := range calls {
			require.NoError(t, call())
			before := d.Stats().LiveBytes
			// The count takes in every goroutine, and one guards Go's signal handlers until a kernel's first launch ends.
			allocations := math.Inf(1)
			for try := 0; try < 10 && allocations > 2; try++ {
				require.NoError(t, s.Sync())
				allocations = testing.AllocsPerRun(5, func() { _ = call() })
			}
			require.LessOrEqual(t, allocations, 2.0, name)
			require.LessOrEqual(t, d.Stats().LiveBytes, before, name)
		}
		require.NoError(t, s.Sync())
	})
}
