package bench

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	gonumblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/cblas128"
	"gonum.org/v1/gonum/blas/cblas64"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/bench/internal/parallel"
	"github.com/clnum/clnum/bench/internal/peer"
	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/reference"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

var gemmOptions = []string{"batch", "nt", "tn", "tt", "update", "use", viewsOption}

// gemm is a batch of products C = alpha·A·B + beta·C, where C is m×n.
type gemm[T kernels.Scalar] struct {
	m, n, k, batch int
	a, b           matrix
	alpha, beta    T
}

// matrix is how a factor is stored.
type matrix struct {
	rows, cols int
	transposed bool // The factor is the transpose of what is stored.
}

func factor(rows, cols int, transposed bool) matrix {
	if transposed {
		rows, cols = cols, rows
	}
	return matrix{rows, cols, transposed}
}

// index returns the place of element (i, j) of the factor in one item of a batch.
func (m matrix) index(item, i, j int) int {
	if m.transposed {
		i, j = j, i
	}
	return (item*m.rows+i)*m.cols + j
}

func (m matrix) flag() gonumblas.Transpose {
	if m.transposed {
		return gonumblas.Trans
	}
	return gonumblas.NoTrans
}

func (m matrix) view(v engine.View) engine.View {
	if m.transposed {
		return v.T()
	}
	return v
}

func (m matrix) peerArg(operand int) peer.Matrix {
	return peer.Matrix{Operand: operand, LD: m.cols, Stride: m.rows * m.cols}
}

func newGemm[T kernels.Scalar](s spec) (g gemm[T], err error) {
	switch len(s.sizes) {
	case 1:
		g.m, g.n, g.k = s.sizes[0], s.sizes[0], s.sizes[0]
	case 3:
		g.m, g.n, g.k = s.sizes[0], s.sizes[1], s.sizes[2]
	default:
		return g, errors.New("a product has one size, or three: MxNxK")
	}
	if s.has("tt") && (s.has("nt") || s.has("tn")) || s.has("nt") && s.has("tn") {
		return g, errors.New("it takes only one of nt, tn and tt")
	}
	g.a, g.b = factor(g.m, g.k, s.has("tn") || s.has("tt")), factor(g.k, g.n, s.has("nt") || s.has("tt"))
	g.batch, g.alpha = s.batch, 1
	if s.has("update") {
		// With |beta| below 1, repeated calls do not overflow.
		g.alpha, g.beta = scalars.From[T](-1.25+0.75i), scalars.From[T](0.5-0.25i)
	}
	return g, nil
}

func describeGemm[T kernels.Scalar](s spec) (*problem, error) {
	g, err := newGemm[T](s)
	if err != nil {
		return nil, err
	}
	typ, c := kernels.TypeOf[T](), factor(g.m, g.n, false)
	p := &problem{
		updates: g.beta != 0,
		work:    2 * product([]int{g.batch, g.m, g.n, g.k}),
		unit:    "GFLOP/s",
		gonum:   g.gonum,
		judge:   g.judge,
		// Read as column-major, the same memory holds the transposes, and Cᵀ = Bᵀ·Aᵀ.
		peer: peer.BLAS{Type: typ, Name: "gemm", Batch: g.batch, Args: []peer.Arg{
			peer.Transpose(g.b.transposed), peer.Transpose(g.a.transposed), peer.Int(g.n), peer.Int(g.m), peer.Int(g.k),
			peer.Scalar(scalars.Wide(g.alpha)), g.b.peerArg(1), g.a.peerArg(0), peer.Scalar(scalars.Wide(g.beta)), c.peerArg(2),
		}},
	}
	for _, m := range []matrix{g.a, g.b, c} {
		shape := []int{g.batch, m.rows, m.cols}
		if g.batch == 1 {
			shape = shape[1:]
		}
		p.operands = append(p.operands, operand{typ, shape})
	}
	// gonum does this much in a few seconds at most. Its complex products have one thread and no blocking.
	affordable := 10e9 * float64(runtime.GOMAXPROCS(0))
	if typ.IsComplex() {
		p.work, affordable = 4*p.work, 2e9
	}
	p.lighter = g.lighten(s, affordable/p.work)
	if !s.has("use") {
		p.onDevice = g.onDevice
	}
	return p, nil
}

// describeMul is dgemm as a user of mat.Dense meets it.
func describeMul(s spec) (*problem, error) {
	g, err := newGemm[float64](s)
	if err != nil {
		return nil, err
	}
	p, err := describeGemm[float64](s)
	if err != nil {
		return nil, err
	}
	p.onDevice, p.lighter = nil, nil
	p.gonum = func(d data) func() {
		a, b := mat.NewDense(g.m, g.k, values[float64](d[0])), mat.NewDense(g.k, g.n, values[float64](d[1]))
		c := mat.NewDense(g.m, g.n, values[float64](d[2]))
		return func() { c.Mul(a, b) }
	}
	return p, nil
}

// lighten returns about this share of the work, as fewer products or else fewer rows. It is nil for all of it.
func (g gemm[T]) lighten(s spec, share float64) *spec {
	if share >= 1 {
		return nil
	}
	products := share * float64(g.batch)
	s.batch = max(1, int(products))
	s.sizes = []int{max(1, int(min(products, 1)*float64(g.m))), g.n, g.k}
	return &s
}

func (g gemm[T]) onDevice(s *device.Stream, v []engine.View) (call, release func() error, err error) {
	a, b, c := array[T](g.a.view(v[0])), array[T](g.b.view(v[1])), array[T](v[2])
	return func() error { return blas.Gemm(s, g.alpha, a, b, g.beta, c) }, nothing, nil
}

type gonumGemm[T kernels.Scalar] = func(tA, tB gonumblas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int)

func (g gemm[T]) gonum(d data) func() {
	installed := map[kernels.Type]any{
		kernels.Float32: blas32.Implementation().Sgemm, kernels.Float64: blas64.Implementation().Dgemm,
		kernels.Complex64: cblas64.Implementation().Cgemm, kernels.Complex128: cblas128.Implementation().Zgemm,
	}[kernels.TypeOf[T]()].(gonumGemm[T])
	a, b, c := values[T](d[0]), values[T](d[1]), values[T](d[2])
	return func() {
		for i := range g.batch {
			installed(g.a.flag(), g.b.flag(), g.m, g.n, g.k,
				g.alpha, a[i*g.m*g.k:], g.a.cols, b[i*g.k*g.n:], g.b.cols, g.beta, c[i*g.m*g.n:], g.n)
		}
	}
}

// judge samples the crossings of some rows and columns, the outermost included, in items spread over the batch.
// Gathered into small products of their own, they stay in the cache and go on all cores.
func (g gemm[T]) judge(d data, result []byte) Accuracy {
	const parts, multiplications = 8, 1 << 21
	a, b, c, got := values[T](d[0]), values[T](d[1]), values[T](d[2]), values[T](result)
	side, output := max(2, int(math.Sqrt(multiplications/float64(max(g.k, 64))))), factor(g.m, g.n, false)
	var errs [parts]reference.Error
	parallel.Each(parts, func(part int) {
		random, item := rand.New(rand.NewPCG(uint64(part), 0)), part*(g.batch-1)/(parts-1)
		rows, cols, depth := sample(random, g.m, side), sample(random, g.n, side), sample(random, g.k, g.k)
		errs[part] = reference.Gemm[T]{
			M: len(rows), N: len(cols), K: g.k, Batch: 1, Alpha: g.alpha, Beta: g.beta,
			A: gather(a, g.a, item, rows, depth), B: gather(b, g.b, item, depth, cols), C: gather(c, output, item, rows, cols),
		}.Error(gather(got, output, item, rows, cols))
	})
	var norm, ofBound float64
	for _, e := range errs {
		norm, ofBound = math.Hypot(norm, e.Relative), max(ofBound, e.OfBound)
	}
	bound := reference.GemmBound(kernels.TypeOf[T](), g.k)
	return Accuracy{Error: Number(norm / math.Sqrt(parts)), Worst: Number(ofBound * bound), Bound: Number(bound)}
}

// sample returns up to count indices below n, in order, with the first and the last among them.
func sample(random *rand.Rand, n, count int) []int {
	indices := make([]int, min(n, count))
	for i := range indices {
		if indices[i] = i; n > count && i > 0 {
			indices[i] = random.IntN(n)
		}
	}
	indices[len(indices)-1] = n - 1
	slices.Sort(indices)
	return indices
}

func gather[T kernels.Scalar](elements []T, m matrix, item int, rows, cols []int) []T {
	gathered := make([]T, 0, len(rows)*len(cols))
	for _, i := range rows {
		for _, j := range cols {
			gathered = append(gathered, elements[m.index(item, i, j)])
		}
	}
	return gathered
}
