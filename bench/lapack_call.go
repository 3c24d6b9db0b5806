package bench

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	gonumblas "gonum.org/v1/gonum/blas"
	gonumlapack "gonum.org/v1/gonum/lapack"

	"github.com/clnum/clnum/bench/internal/parallel"
	"github.com/clnum/clnum/bench/internal/peer"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/lapack"
)

// lapackCall is a routine with its sizes and options, in the form that peers take.
type lapackCall struct {
	peer.LAPACK
	routine  lapackRoutine
	names    []string // Of the operands, in order.
	operands []operand
	number   float64 // What the last call returned, if its result is one number.
}

func newLAPACKCall(r lapackRoutine, typ kernels.Type, s spec) (*lapackCall, error) {
	c := &lapackCall{routine: r, LAPACK: peer.LAPACK{
		Type: typ, Stem: r.stem, Batch: s.batch, M: s.sizes[0], N: s.sizes[0], K: 1, ANorm: 1, Arrays: map[string]peer.Array{},
		Uplo:    chosen(s, gonumblas.Upper, map[string]gonumblas.Uplo{"lower": gonumblas.Lower}),
		Trans:   chosen(s, gonumblas.NoTrans, map[string]gonumblas.Transpose{"t": gonumblas.Trans}),
		Diag:    chosen(s, gonumblas.NonUnit, map[string]gonumblas.Diag{"unit": gonumblas.Unit}),
		Norm:    chosen(s, lapack.MaxColumnSum, map[string]lapack.Norm{"inf": lapack.MaxRowSum, "max": lapack.MaxAbs, "frobenius": lapack.Frobenius}),
		Vectors: chosen(s, gonumlapack.SVDStore, map[string]gonumlapack.SVDJob{valuesOption: gonumlapack.SVDNone, fullOption: gonumlapack.SVDAll}),
	}}
	if err := c.setSizes(s.sizes); err != nil {
		return nil, err
	}
	names := r.reads + " " + r.writes + " " + r.updates
	if r.isSpectral() {
		names = r.reads + " " + r.updates + " " + r.writes
	}
	for name := range strings.FieldsSeq(names) {
		c.addOperand(name)
	}
	return c, nil
}

// chosen returns the value of the last of s's flags that has one.
func chosen[V any](s spec, value V, byFlag map[string]V) V {
	for _, flag := range s.flags {
		if v, ok := byFlag[flag]; ok {
			value = v
		}
	}
	return value
}

func (c *lapackCall) setSizes(sizes []int) error {
	letters := c.routine.sizes
	switch {
	case len(sizes) == 1:
		return nil
	case len(letters) == 1:
		return errors.New("its size is N")
	case len(sizes) != len(letters):
		return fmt.Errorf("its sizes are N or %s", strings.Join(strings.Split(strings.ToUpper(letters), ""), "x"))
	}
	for i, letter := range letters {
		*map[rune]*int{'m': &c.M, 'n': &c.N, 'k': &c.K}[letter] = sizes[i]
	}
	switch {
	case c.M < c.N && (c.routine.matrix == reflectors || c.Stem == "qr"):
		return errors.New("it needs M ≥ N")
	case c.M > c.N && c.Stem == "lq":
		return errors.New("it needs M ≤ N")
	}
	return nil
}

// shape returns that of one item's operand, or nil if the options leave it out.
func (c *lapackCall) shape(name string) []int {
	m, n, k := c.M, c.N, min(c.M, c.N)
	left, right := k, k
	if c.Vectors == gonumlapack.SVDAll {
		left, right = m, n
	}
	shapes := map[string][]int{"a": {m, n}, "b": {m, c.K}, "x": {n, c.K}, "pivots": {k}, "tau": {k}, "values": {k}, "result": {1}}
	switch {
	case c.Stem == "gels":
		shapes["b"][0] = max(m, n)
	case c.Stem == "inverse":
		shapes["x"][1] = n
	case c.Vectors != gonumlapack.SVDNone:
		shapes["vectors"], shapes["u"], shapes["vt"] = []int{n, n}, []int{m, left}, []int{right, n}
	}
	return shapes[name]
}

func (c *lapackCall) addOperand(name string) {
	shape := c.shape(name)
	if shape == nil {
		return
	}
	a := peer.Array{Operand: len(c.operands), Stride: int(product(shape)), Type: c.Type}
	if name == "pivots" {
		a.Type = kernels.Int32
	}
	if len(shape) == 2 {
		a.LD = shape[0]
	}
	if c.Batch > 1 {
		shape = slices.Insert(shape, 0, c.Batch)
	}
	c.Arrays[name], c.names, c.operands = a, append(c.names, name), append(c.operands, operand{a.Type, shape})
}

// part returns an item's operand, which is empty if the call lacks it.
func (c *lapackCall) part(d data, name string, item int) []byte {
	a, ok := c.Arrays[name]
	if !ok {
		return nil
	}
	size := a.Stride * a.Type.Size()
	return d[a.Operand][item*size:][:size]
}

func (c *lapackCall) problem() *problem {
	r := c.routine
	p := &problem{
		operands: c.operands, unit: "GFLOP/s", work: float64(c.Batch) * r.flops(float64(c.M), float64(c.N), float64(c.K)),
		tidy: c.tidy, judge: c.judge,
	}
	for i, name := range c.names {
		updated := slices.Contains(strings.Fields(r.updates), name)
		switch {
		case i == p.last():
			p.updates = updated
		case updated:
			p.spoils = append(p.spoils, i)
		case slices.Contains(strings.Fields(r.writes), name):
			p.byproducts = append(p.byproducts, i)
		}
	}
	if r.updates != "" {
		p.lifespan = 1
	}
	if r.writes == "result" {
		p.collect = func(d data) { store(c.Type, d[p.last()], 0, complex(c.number, 0)) }
	}
	return p
}

func describeLAPACK[T lapack.Float](r lapackRoutine) func(spec) (*problem, error) {
	return func(s spec) (*problem, error) {
		c, err := newLAPACKCall(r, kernels.TypeOf[T](), s)
		if err != nil {
			return nil, err
		}
		p := c.problem()
		p.peer = c.LAPACK
		if c.Type.IsDouble() {
			p.gonum = func(d data) func() { return c.inGonum(installedLAPACK(), d) }
		}
		switch {
		case !s.has(useOption):
			p.onDevice, p.lighter = onDeviceLAPACK[T](c), c.lighter(s, p.work)
		case s.has(viewsOption):
			return nil, errors.New("gonum takes no views")
		}
		return p, nil
	}
}

// lighter returns a smaller matrix of the same proportions, if gonum would take more than a few seconds.
func (c *lapackCall) lighter(s spec, flops float64) *spec {
	affordable := 2e10
	if c.routine.isSpectral() {
		affordable /= 40
	}
	if flops <= affordable || c.Batch > 1 {
		return nil
	}
	s.sizes = slices.Clone(s.sizes)
	for i, size := range s.sizes {
		s.sizes[i] = max(1, int(float64(size)*math.Cbrt(affordable/flops)))
	}
	return &s
}

// tidy makes a of the routine's kind, and draws any pivots and scalar factors that go with it.
func (c *lapackCall) tidy(d data) {
	root := math.Sqrt(float64(c.N))
	switch c.routine.matrix {
	case definite: // The eigenvalues of the rest lie within about 2·√n.
		c.change(d, func(x float64) float64 { return math.Abs(x) + 2*root + 6 }, nil)
	case triangles:
		c.change(d, func(x float64) float64 { return math.Abs(x) + 1 }, func(x float64) float64 { return x / (8 * root) })
	case monotone:
		c.change(d, func(x float64) float64 { return math.Abs(x) + 1 }, func(x float64) float64 { return -math.Abs(x) / float64(c.N) })
	case reflectors:
		c.change(d, math.Abs, func(x float64) float64 { return x / math.Sqrt(float64(c.M)) })
		c.normaliseReflectors(d)
	}
	if strings.Contains(c.routine.reads, "pivots") {
		random, pivots := rand.New(rand.NewPCG(1, 0)), values[int32](d[c.Arrays["pivots"].Operand])
		for i := range pivots {
			pivots[i] = int32(i%c.N + random.IntN(c.N-i%c.N))
		}
	}
}

// change maps the diagonal of each a, and the rest too unless that function is nil.
func (c *lapackCall) change(d data, diagonal, rest func(float64) float64) {
	a := d[c.Arrays["a"].Operand]
	parallel.Each(c.Batch*c.M, func(row int) {
		for j := range c.N {
			if f, _ := swapIf(j == row%c.M, rest, diagonal); f != nil {
				store(c.Type, a, row*c.N+j, complex(f(real(load(c.Type, a, row*c.N+j))), 0))
			}
		}
	})
}

func (c *lapackCall) normaliseReflectors(d data) {
	parallel.Each(c.Batch*c.N, func(column int) {
		a, j, squares := c.part(d, "a", column/c.N), column%c.N, 1.0
		for i := j + 1; i < c.M; i++ {
			v := real(load(c.Type, a, i*c.N+j))
			squares += v * v
		}
		tau, _ := swapIf(j == c.M-1, 2/squares, 0) // As a factorisation leaves it, which gonum relies on.
		store(c.Type, c.part(d, "tau", column/c.N), j, complex(tau, 0))
	})
}
