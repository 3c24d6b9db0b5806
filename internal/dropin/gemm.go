package dropin

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/blas"

	clblas "github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// gonumGemm is gonum's routine for T.
type gonumGemm[T kernels.Scalar] func(tA, tB blas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int)

// gemm is the routed product of one element type.
type gemm[T kernels.Scalar] struct {
	route        *Route
	host         gonumGemm[T]
	flopsPerTerm float64
}

func newGemm[T kernels.Scalar](d *device.Device, mode Mode, host gonumGemm[T]) gemm[T] {
	t := kernels.TypeOf[T]()
	g := gemm[T]{route: NewRoute(d, mode, "gemm", t), host: host, flopsPerTerm: 2}
	if t.IsComplex() {
		g.flopsPerTerm = 8
	}
	return g
}

func (g *gemm[T]) call(tA, tB blas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) {
	flops := g.flopsPerTerm * float64(m) * float64(n) * float64(k)
	if g.route.TooSmall(flops) && alpha != 0 {
		g.host(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
		return
	}
	p := product[T]{alpha, beta, Matrix[T]{a, m, k, lda, tA}, Matrix[T]{b, k, n, ldb, tB}, Matrix[T]{c, m, n, ldc, blas.NoTrans}}
	switch {
	case !p.a.Usable() || !p.b.Usable() || !p.c.Usable():
	case alpha == 0:
		k = 0 // gonum's real products would read A and B, and let a NaN there into C.
	case g.route.Offloads(p.cost(flops)):
		g.offload(p)
		return
	}
	g.host(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

// offload computes p on the device, and leaves to gonum whatever is not done when an error comes.
func (g *gemm[T]) offload(p product[T]) {
	var err error
	for _, block := range p.blocks(g.route) {
		left := []product[T]{block}
		if err == nil {
			left, err = g.onDevice(block)
		}
		for _, part := range left {
			part.computeWith(g.host)
		}
	}
	if err != nil {
		g.route.FellBack(err)
	}
}

// onDevice computes a product that fits the device. With an error it returns the parts still to do.
func (g *gemm[T]) onDevice(p product[T]) (left []product[T], err error) {
	panels := p.panels(g.route)
	done := make([]bool, len(panels))
	err = g.route.Run(func(j *Job) error {
		b := In(j, p.b)
		if len(panels) == 1 || j.err != nil {
			return p.queue(j, b)
		}
		return inLanes(len(panels), func(i int) error {
			err := g.route.Run(func(j *Job) error { return panels[i].queue(j, b) })
			done[i] = err == nil
			return err
		})
	})
	for i, panel := range panels {
		if err != nil && !done[i] {
			left = append(left, panel)
		}
	}
	return left, err
}

// inLanes calls do for 0 to n-1, two at a time, so that one's transfers overlap
// the other's arithmetic. It starts no more after an error.
func inLanes(n int, do func(i int) error) error {
	var errs [2]error
	var next atomic.Int64
	var group sync.WaitGroup
	for lane := range errs {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				if errs[lane] = do(i); errs[lane] != nil {
					next.Store(int64(n))
				}
			}
		})
	}
	group.Wait()
	return cmp.Or(errs[:]...)
}

// product is c = alpha·a·b + beta·c.
type product[T kernels.Scalar] struct {
	alpha, beta T
	a, b, c     Matrix[T]
}

func (p product[T]) shape() kernels.Shape {
	return kernels.Shape{M: p.c.Rows, N: p.c.Cols, K: p.a.Cols, Batch: 1}
}

func (p product[T]) cost(flops float64) Cost {
	cost := Cost{Shape: p.shape(), Flops: flops, Bytes: float64(p.a.Bytes() + p.b.Bytes() + p.c.Bytes()), HostTasks: 1}
	if p.beta != 0 {
		cost.Bytes += 2 * float64(p.c.Bytes()) // It goes up too, and is copied once more on its return.
	}
	// gonum shares out only a real product, by blocks of C, and only if there are enough.
	const gonumBlock, gonumLeastBlocks = 64, 4
	blocks := engine.CeilDiv(p.c.Rows, gonumBlock) * engine.CeilDiv(p.c.Cols, gonumBlock)
	if blocks >= gonumLeastBlocks && !kernels.TypeOf[T]().IsComplex() {
		cost.HostTasks = blocks
	}
	return cost
}

func (p product[T]) computeWith(f gonumGemm[T]) {
	f(p.a.Trans, p.b.Trans, p.c.Rows, p.c.Cols, p.a.Cols, p.alpha, p.a.Data, p.a.Stride, p.b.Data, p.b.Stride, p.beta, p.c.Data, p.c.Stride)
}

// queue adds p to j, given its b on the device.
func (p product[T]) queue(j *Job, b device.Array[T]) error {
	stageC := InOut[T]
	if p.beta == 0 {
		stageC = Out[T]
	}
	return clblas.Gemm(j.Stream(), p.alpha, In(j, p.a), b, p.beta, stageC(j, p.c))
}

// part returns the product of m rows from i, n columns from j, and k terms from l.
// Later terms add to what earlier ones left.
func (p product[T]) part(i, j, l, m, n, k int) product[T] {
	if l > 0 {
		p.beta = 1
	}
	p.a, p.b, p.c = p.a.Block(i, l, m, k), p.b.Block(l, j, k, n), p.c.Block(i, j, m, n)
	return p
}

// blocks cuts p into products that fit the device, to be done in order.
// Halving the longest side keeps the transfers least.
func (p product[T]) blocks(r *Route) []product[T] {
	m, n, k := p.c.Rows, p.c.Cols, p.a.Cols
	var first, second product[T]
	switch longest := max(m, n, k); {
	case longest == 1 || r.Fits(p.a.Bytes(), p.b.Bytes(), p.c.Bytes()):
		return []product[T]{p}
	case longest == m:
		first, second = p.part(0, 0, 0, m/2, n, k), p.part(m/2, 0, 0, m-m/2, n, k)
	case longest == n:
		first, second = p.part(0, 0, 0, m, n/2, k), p.part(0, n/2, 0, m, n-n/2, k)
	default:
		first, second = p.part(0, 0, 0, m, n, k/2), p.part(0, 0, k/2, m, n, k-k/2)
	}
	return slices.Concat(first.blocks(r), second.blocks(r))
}

// panels cuts p into bands of rows, which share b and can be done in any order.
// Only a device with memory of its own can move one while it multiplies another.
func (p product[T]) panels(r *Route) []product[T] {
	rate := r.ratesFor(p.shape())
	if rate == nil || rate.panelBytes == 0 || r.dev.Unified {
		return []product[T]{p}
	}
	m := p.c.Rows
	count := engine.CeilDiv(p.a.Bytes()+p.c.Bytes(), rate.panelBytes)
	step := 2 * rate.tile // Large products use larger tiles.
	rows := engine.CeilDiv(m, count*step) * step
	var panels []product[T]
	for i := 0; i < m; i += rows {
		panels = append(panels, p.part(i, 0, 0, min(rows, m-i), p.c.Cols, p.a.Cols))
	}
	return panels
}
