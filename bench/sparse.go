package bench

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/cmplx"

	"github.com/clnum/clnum/bench/internal/peer"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/reference"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/sparse"
)

var sparseKit = kit{
	family: "sparse matrices", routines: sparseRoutines(), peer: "cuSPARSE",
	checks: []string{
		"scsrmv/37", "scsrmv/20011/powerlaw/views", "scsrmm/20011x19/powerlaw", "scg/23",
		"dcsrmv/20011/powerlaw", "dcsrmm/37x5/views", "dcg/23/views", "dbicgstab/23",
		"ccsrmv/20011/powerlaw/views", "ccsrmm/37x19", "zcsrmv/37/views", "zcsrmm/20011x5/powerlaw",
	},
	timed: func(t kernels.Target) (usual, more []string) {
		side, order := 1024, 1<<18
		if t.Tier() == kernels.DiscreteGPU {
			side, order = 4096, 1<<22
		}
		return []string{fmt.Sprintf("dcsrmv/%d", side), fmt.Sprintf("dcsrmv/%d/powerlaw", order)}, []string{
			fmt.Sprintf("scsrmv/%d", side), fmt.Sprintf("scsrmv/%d/powerlaw", order),
			fmt.Sprintf("scsrmm/%dx32", side/4), fmt.Sprintf("scsrmm/%dx32/powerlaw", order/4),
			fmt.Sprintf("dcg/%d", side/2), fmt.Sprintf("dbicgstab/%d", side/2),
		}
	},
}

func sparseRoutines() map[string]routine {
	all := map[string]routine{}
	addSparse[float32](all, "s")
	addSparse[float64](all, "d")
	addSparse[complex64](all, "c")
	addSparse[complex128](all, "z")
	return all
}

func addSparse[T sparse.Scalar](all map[string]routine, prefix string) {
	products, solves := []string{powerLawOption, viewsOption}, []string{viewsOption}
	all[prefix+"csrmv"] = routine{kernels.Sparse, products, func(s spec) (*problem, error) { return sparseProduct[T](s, "N") }}
	all[prefix+"csrmm"] = routine{kernels.Sparse, products, func(s spec) (*problem, error) { return sparseProduct[T](s, "NxK") }}
	all[prefix+"cg"] = routine{kernels.Sparse, solves, func(s spec) (*problem, error) { return sparseSolve[T](s, true) }}
	all[prefix+"bicgstab"] = routine{kernels.Sparse, solves, func(s spec) (*problem, error) { return sparseSolve[T](s, false) }}
}

// sparseProblem has the operands of [peer.Sparse]. use is given the matrix, which the first call makes, and the other two.
func sparseProblem[T sparse.Scalar](s spec, sizes string, use func(*device.Stream, *sparse.CSR[T], device.Array[T], device.Array[T]) error) (*problem, error) {
	if len(s.sizes) != (len(sizes)+1)/2 {
		return nil, errors.New("its sizes are " + sizes)
	}
	m, err := patternOf(s.sizes[0], s.has(powerLawOption))
	if err != nil || m.entries == 0 {
		return nil, cmp.Or(err, errors.New("the matrix has no entries"))
	}
	typ := kernels.TypeOf[T]()
	dense := operand{typ, append([]int{m.order}, s.sizes[1:]...)}
	return &problem{
		operands: []operand{{typ, []int{m.entries}}, {kernels.Int32, []int{m.order + 1}}, {kernels.Int32, []int{m.entries}}, dense, dense},
		tidy:     func(d data) { m.fill(values[int32](d[1]), values[int32](d[2])) },
		onDevice: func(s *device.Stream, v []engine.View) (call, release func() error, err error) {
			h := hostCSR[T]{make([]T, m.entries), make([]int32, m.order+1), make([]int32, m.entries)}
			err = errors.Join(args.Typed[T](v[0]).Download(s, h.values), args.Typed[int32](v[1]).Download(s, h.starts), args.Typed[int32](v[2]).Download(s, h.columns))
			if err != nil {
				return nil, nil, err
			}
			a, err := sparse.FromCompressed(s, m.order, m.order, h.starts, h.columns, h.values)
			return func() error { return use(s, a, args.Typed[T](v[3]), args.Typed[T](v[4])) }, a.Close, err
		},
	}, nil
}

func sparseProduct[T sparse.Scalar](s spec, sizes string) (*problem, error) {
	multiply, columns := sparse.MulVec[T], 0
	if len(s.sizes) > 1 {
		multiply, columns = sparse.MulMat[T], s.sizes[1]
	}
	p, err := sparseProblem(s, sizes, func(s *device.Stream, a *sparse.CSR[T], b, c device.Array[T]) error {
		return multiply(s, 1, a, b, 0, c)
	})
	if err != nil {
		return nil, err
	}
	p.work, p.unit = totalBytes(p.operands...), bandwidthUnit
	p.peer = peer.Sparse{Type: kernels.TypeOf[T](), Order: p.operands[3].shape[0], Entries: p.operands[0].shape[0], Columns: columns}
	p.plain = func(d data) func() {
		if columns == 0 {
			return func() { csrOf[T](d).mulVec(values[T](d[3]), values[T](d[4])) }
		}
		return func() { csrOf[T](d).mulMat(values[T](d[3]), values[T](d[4]), columns) }
	}
	p.judge = func(d data, result []byte) Accuracy {
		return csrOf[T](d).judge(values[T](d[3]), values[T](result), max(columns, 1))
	}
	return p, nil
}

// hostCSR is a matrix on Go slices.
type hostCSR[T sparse.Scalar] struct {
	values          []T
	starts, columns []int32
}

func csrOf[T sparse.Scalar](d data) hostCSR[T] {
	return hostCSR[T]{values[T](d[0]), values[int32](d[1]), values[int32](d[2])}
}

func (a hostCSR[T]) row(i int) ([]int32, []T) {
	from, to := a.starts[i], a.starts[i+1]
	return a.columns[from:to], a.values[from:to]
}

func (a hostCSR[T]) mulVec(x, y []T) {
	for i := range y {
		var sum T
		columns, values := a.row(i)
		for e, j := range columns {
			sum += values[e] * x[j]
		}
		y[i] = sum
	}
}

func (a hostCSR[T]) mulMat(b, c []T, n int) {
	for i := range len(c) / n {
		out := c[i*n:][:n]
		clear(out)
		columns, values := a.row(i)
		for e, j := range columns {
			for k, x := range b[int(j)*n:][:n] {
				out[k] += values[e] * x
			}
		}
	}
}

// judge holds one element of every long row of C, and of a sample of the others, to the bound for its row.
// That is given as the bound for a row of one entry, with errors scaled to match.
func (a hostCSR[T]) judge(b, c []T, n int) Accuracy {
	const sample, long = 1 << 14, 1 << 12
	typ, rows := kernels.TypeOf[T](), len(c)/n
	var tallies []tally
	for i := range rows {
		columns, values := a.row(i)
		if i%(rows/sample|1) != 0 && i != rows-1 && len(columns) < long {
			continue
		}
		g := reference.Gemm[complex128]{M: 1, N: 1, K: len(columns), Batch: 1, Alpha: 1, A: scalars.Widen(values), C: []complex128{0}}
		for _, j := range columns {
			g.B = append(g.B, scalars.Wide(b[int(j)*n+i%n]))
		}
		got := scalars.Wide(c[i*n+i%n])
		e := g.Error([]complex128{got})
		t := tally{norm: cmplx.Abs(got), worst: e.OfBound * reference.GemmBound(kernels.Complex128, 1)}
		if t.norm > 0 {
			t.miss = math.Min(e.Relative, 1) * t.norm
		}
		tallies = append(tallies, t)
	}
	return accuracyOf(tallies, reference.GemmBound(typ, 1))
}
