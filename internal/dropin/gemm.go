package dropin

import (
	"cmp"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/blas"

	clblas "github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

type gemmFunc[T kernels.Scalar] func(_ native, tA, tB blas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int)

func gemm[T kernels.Scalar](r *routes[T], tA, tB blas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) {
	switch {
	case r.gemm.weighs(alpha != 0, r.flops(m, n, k)) &&
		product[T]{r, alpha, beta, general(tA, m, k, a, lda), general(tB, k, n, b, ldb), general(blas.NoTrans, m, n, c, ldc)}.offloaded():
	case alpha == 0 && !r.isComplex:
		gemmWithoutTerms(r.hostGemm, tA, tB, m, n, k, a, lda, b, ldb, beta, c, ldc)
	default:
		r.hostGemm(native{}, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// product is c = alpha·a·b + beta·c.
type product[T kernels.Scalar] struct {
	r           *routes[T]
	alpha, beta T
	a, b, c     Matrix[T]
}

// scaling returns c = beta·c, which is all that is left of a product whose alpha is 0.
func scaling[T kernels.Scalar](r *routes[T], beta T, c Matrix[T]) product[T] {
	return product[T]{r, 1, beta, c.cols(span{}), c.rows(span{}), c}
}

// offloaded does p and returns true, unless the call is for gonum.
func (p product[T]) offloaded() bool {
	if !p.a.valid() || !p.b.valid() || !p.c.usable() {
		return false
	}
	if p.alpha == 0 {
		p = scaling(p.r, p.beta, p.c)
	}
	if !p.r.gemm.Offloads(p.cost()) {
		return false
	}
	p.r.gemm.offload(p)
	return true
}

func (p product[T]) shape() kernels.Shape {
	return kernels.Shape{M: p.c.Rows, N: p.c.Cols, K: p.a.Cols, Batch: 1}
}

func (p product[T]) cost() Cost {
	s := p.shape()
	cost := Cost{Shape: s, Flops: p.r.flops(s.M, s.N, s.K), Bytes: float64(p.a.Bytes() + p.b.Bytes() + traffic(p.c, p.beta != 0)), HostTasks: 1}
	// gonum shares out only a real product, by blocks of C, and only if there are enough.
	const gonumBlock, gonumLeastBlocks = 64, 4
	blocks := engine.CeilDiv(s.M, gonumBlock) * engine.CeilDiv(s.N, gonumBlock)
	if blocks >= gonumLeastBlocks && !p.r.isComplex {
		cost.HostTasks = blocks
	}
	return cost
}

func (p product[T]) fits(r *Route) bool { return r.Fits(p.a.Bytes(), p.b.Bytes(), p.c.Bytes()) }

func (p product[T]) split() []task {
	longest := max(p.c.Rows, p.c.Cols, p.a.Cols)
	i, j := halves(longest)
	first, second := p, p
	switch longest {
	case 1:
		return nil
	case p.c.Rows:
		first, second = p.rows(i), p.rows(j)
	case p.c.Cols:
		first, second = p.cols(i), p.cols(j)
	default:
		first.a, first.b, second.a, second.b, second.beta = p.a.cols(i), p.b.rows(i), p.a.cols(j), p.b.rows(j), 1
	}
	return []task{first, second}
}

func (p product[T]) rows(s span) product[T] {
	p.a, p.c = p.a.rows(s), p.c.rows(s)
	return p
}

func (p product[T]) cols(s span) product[T] {
	p.b, p.c = p.b.cols(s), p.c.cols(s)
	return p
}

func (p product[T]) onHost() {
	p.r.hostGemm(native{}, p.a.Trans, p.b.Trans, p.c.Rows, p.c.Cols, p.a.Cols, p.alpha, p.a.Data, p.a.Stride, p.b.Data, p.b.Stride, p.beta, p.c.Data, p.c.Stride)
}

func (p product[T]) onDevice(r *Route) (left []task, err error) {
	panels := p.panels(r)
	done := make([]bool, len(panels))
	err = r.Run(func(j *Job) error {
		b := In(j, p.b)
		if len(panels) == 1 || j.err != nil {
			return p.queue(j, b)
		}
		return InLanes(2, len(panels), func(i int) error {
			err := r.Run(func(j *Job) error { return panels[i].queue(j, b) })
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

// queue adds p to j, given its b on the device.
func (p product[T]) queue(j *Job, b device.Array[T]) error {
	return clblas.Gemm(j.Stream(), p.alpha, In(j, p.a), b, p.beta, scaledBy(j, p.beta, p.c))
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
		panels = append(panels, p.rows(span{i, min(rows, m-i)}))
	}
	return panels
}

// InLanes calls do for 0 to n-1, so many at a time, so that one's transfers overlap
// another's arithmetic. It starts no more after an error.
func InLanes(lanes, n int, do func(i int) error) error {
	errs := make([]error, lanes)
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
	return cmp.Or(errs...)
}
