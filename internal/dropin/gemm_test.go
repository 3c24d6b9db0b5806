package dropin

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

var (
	reference  gonum.Implementation
	transposes = []blas.Transpose{blas.NoTrans, blas.Trans, blas.ConjTrans}
)

// integers returns a matrix of small integers, on which every order of summing
// gives the same bits. It is misaligned, and has NaN between its rows and after the last.
func integers[T kernels.Scalar](seed uint64, rows, cols int, trans blas.Transpose) Matrix[T] {
	rng := rand.New(rand.NewPCG(seed, 0))
	m := Matrix[T]{Rows: rows, Cols: cols, Trans: trans}
	rows, cols = m.stored()
	m.Stride = cols + int(seed)
	m.Data = devtest.NaNs[T](rows*m.Stride + 2)[1:]
	for i := range rows * cols {
		m.Data[i/cols*m.Stride+i%cols] = scalars.From[T](complex(float64(rng.IntN(7)-3), float64(rng.IntN(7)-3)))
	}
	return m
}

// problem returns a product whose C is all NaN if it must not be read.
func problem[T kernels.Scalar](tA, tB blas.Transpose, m, n, k int, beta T) product[T] {
	p := product[T]{scalars.From[T](2 - 1i), beta, integers[T](1, m, k, tA), integers[T](2, k, n, tB), integers[T](3, m, n, blas.NoTrans)}
	if beta == 0 {
		p.c.Data = devtest.NaNs[T](len(p.c.Data))
	}
	return p
}

// result returns a copy of C after f has worked on it, with NaN made comparable.
func (p product[T]) result(f gonumGemm[T]) []T {
	p.c.Data = slices.Clone(p.c.Data)
	p.computeWith(f)
	for i, v := range p.c.Data {
		if math.IsNaN(real(scalars.Wide(v))) {
			p.c.Data[i] = scalars.From[T](complex(math.Inf(1), 0))
		}
	}
	return p.c.Data
}

func requireAgreement[T kernels.Scalar](t *testing.T, d *device.Device, g gemm[T], p product[T]) {
	t.Helper()
	live := d.Stats().LiveBytes
	devtest.RanKernel(t, d, func() error {
		require.Equal(t, p.result(g.host), p.result(g.call), "%c%c %+v, beta %v", p.a.Trans, p.b.Trans, p.shape(), p.beta)
		return nil
	})
	require.LessOrEqual(t, d.Stats().LiveBytes, live)
}

func testProducts[T kernels.Scalar](t *testing.T, d *device.Device, g gemm[T]) {
	if devtest.Engine(d).Supports(kernels.TypeOf[T]()) != nil {
		return
	}
	for _, tA := range transposes {
		for _, tB := range transposes {
			for _, beta := range []T{0, 1, scalars.From[T](-2 + 3i)} {
				for _, size := range [][3]int{{1, 1, 1}, {1, 7, 3}, {5, 1, 9}, {33, 18, 21}} {
					requireAgreement(t, d, g, problem(tA, tB, size[0], size[1], size[2], beta))
				}
			}
		}
	}
}

func TestProductsTouchOnlyTheirOperands(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		impl := NewBLAS(d, Always)
		testProducts(t, d, impl.sgemm)
		testProducts(t, d, impl.dgemm)
		testProducts(t, d, impl.cgemm)
		testProducts(t, d, impl.zgemm)
	})
}

// smallPanels makes a device pose as a discrete GPU that cuts even a small product into panels.
var smallPanels = []device.Option{devtest.Pose(devtest.SmallGPU), devtest.With(func(c *engine.Config) {
	c.Tuning = map[string][]kernels.Choice{kernels.Offload.Name: {{Variant: "gemm", Params: kernels.Params{
		"HOST_MFLOPS": 1, "UNIT_MFLOPS": 1, "COPY_MBS": 1, "TILE": 4, "PANEL_KB": 4,
	}}}}
})}

func TestPanelsMoveEachElementOnce(t *testing.T) {
	const m, n, k, size = 100, 30, 20, 4
	d := devtest.OpenCL(t, smallPanels...)
	g := NewBLAS(d, Always).sgemm
	requireAgreement(t, d, g, problem[float32](blas.Trans, blas.Trans, m, n, k, 1)) // The first call may upload known answers.
	for beta, up := range map[float32]int{0: m*k + k*n, 2: m*k + k*n + m*n} {
		for _, tA := range transposes {
			p := problem(tA, blas.NoTrans, m, n, k, beta)
			require.Len(t, p.panels(g.route), 5)
			before := d.Stats()
			requireAgreement(t, d, g, p)
			require.EqualValues(t, up*size, d.Stats().BytesUp-before.BytesUp)
			require.EqualValues(t, m*n*size, d.Stats().BytesDown-before.BytesDown)
		}
	}
}

func littleMemory(t *kernels.Target) { t.Memory, t.MaxAlloc = 1<<20, 256<<10 }

func TestProductLargerThanTheDevice(t *testing.T) {
	for name, pose := range map[string]func(*kernels.Target){
		"as it is": littleMemory,
		"as a GPU": func(t *kernels.Target) { devtest.SmallGPU(t); littleMemory(t) },
	} {
		t.Run(name, func(t *testing.T) {
			d := devtest.OpenCL(t, devtest.Pose(pose))
			g := NewBLAS(d, Always).sgemm
			for i, size := range [][3]int{{401, 399, 403}, {70_001, 2, 3}, {3, 70_001, 2}, {2, 3, 140_001}} {
				requireAgreement(t, d, g, problem(transposes[i%2], transposes[i/2], size[0], size[1], size[2], float32(i%3*2)))
			}
		})
	}
}

func TestConcurrentCallers(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		g := NewBLAS(d, Always).sgemm
		var wrong [8]int
		devtest.RanKernel(t, d, func() error {
			var group sync.WaitGroup
			for i := range wrong {
				group.Go(func() {
					p := problem(blas.NoTrans, blas.Trans, 20+i, 30, 40-i, float32(i%3))
					want := p.result(g.host)
					for range 25 {
						if !slices.Equal(want, p.result(g.call)) {
							wrong[i]++
						}
					}
				})
			}
			group.Wait()
			return nil
		})
		require.Zero(t, wrong)
	})
}

func testNoTerms[T kernels.Scalar](t *testing.T, g gemm[T]) {
	nan := devtest.NaNs[T](1)
	for _, tA := range transposes {
		for k, alpha := range []T{1, 0} {
			c := []T{5, 7}
			g.call(tA, tA, 1, 1, k, alpha, nan, 1, nan, 1, 2, c, 1)
			require.Equal(t, []T{10, 7}, c)
		}
	}
}

func TestZeroAlphaOrDepthOnlyScales(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		up := d.Stats().BytesUp
		for _, mode := range []Mode{Auto, Always, Never} {
			impl := NewBLAS(d, mode)
			testNoTerms(t, impl.sgemm)
			testNoTerms(t, impl.dgemm)
			testNoTerms(t, impl.cgemm)
			testNoTerms(t, impl.zgemm)
		}
		require.Equal(t, up, d.Stats().BytesUp)
	})
}

func panicOf(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

func TestBadArgumentsPanicAsInGonum(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		impl, rng := NewBLAS(d, Always), rand.New(rand.NewPCG(1, 1))
		flag := func() blas.Transpose { return append(transposes[:3:3], 'X')[rng.IntN(13)/4] }
		size := func() int { return []int{-1, 0, 1, 1, 2, 2, 2, 3, 3}[rng.IntN(9)] }
		seen := map[string]bool{}
		for range 20_000 {
			tA, tB, m, n, k, alpha := flag(), flag(), size(), size(), size(), float32(rng.IntN(2))
			lda, ldb, ldc := size()+1, size()+1, size()+1
			a, b, c := make([]float32, 12)[:rng.IntN(12)], make([]float32, 12)[:rng.IntN(12)], make([]float32, 12)[:rng.IntN(12)]
			want := panicOf(func() { reference.Sgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, 2, c, ldc) })
			require.Equal(t, want, panicOf(func() { impl.Sgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, 2, c, ldc) }))
			seen[fmt.Sprint(want)] = true
		}
		require.GreaterOrEqual(t, len(seen), 11, "ten refusals and a success: %v", seen)
	})
}

func TestCallThatStaysWithGonumAllocatesNothing(t *testing.T) {
	impl := NewBLAS(posed(t, twoCores), Auto)
	for _, k := range []int{2, 1 << 20} { // Too small to weigh up, and weighed up.
		a, c := make([]complex64, 2*k), make([]complex64, 4)
		require.Zero(t, testing.AllocsPerRun(3, func() { impl.Cgemm(blas.NoTrans, blas.Trans, 2, 2, k, 1, a, k, a, k, 0, c, 2) }))
	}
}

func BenchmarkSmallestProduct(b *testing.B) {
	for name, impl := range map[string]blas.Float64{"gonum": reference, "routed": NewBLAS(devtest.Open(b), Auto)} {
		b.Run(name, func(b *testing.B) {
			x, c := []float64{1}, []float64{0}
			for b.Loop() {
				impl.Dgemm(blas.NoTrans, blas.NoTrans, 1, 1, 1, 1, x, 1, x, 1, 0, c, 1)
			}
		})
	}
}
