package bench

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	gonumblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/bench/internal/peer"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
)

const defaultBand = 32

// blasCall is a routine with the values of its arguments. Its form fills in the arrays and the equation.
type blasCall struct {
	typedRoutine
	spec spec

	m, n, k, kl, ku int
	ta, tb          gonumblas.Transpose
	uplo            gonumblas.Uplo
	side            gonumblas.Side
	diag            gonumblas.Diag
	alpha, beta     complex128
	rotation        [2][2]complex128
	arrays          []*matrix // The last receives the result.

	equation
	problem *problem
	// conjugate lists the inputs that a column-major peer needs conjugated, to reach our result by the same work.
	conjugate []*matrix
	// divisible is the size in which the work of a level 3 routine is linear.
	divisible *int
}

func (r typedRoutine) describe(s spec) (*problem, error) {
	c := &blasCall{typedRoutine: r, spec: s, alpha: 1, problem: &problem{}}
	if err := cmp.Or(c.readSizes(), c.readFlags()); err != nil {
		return nil, err
	}
	p := c.problem
	p.judge = c.judge
	r.form.build(c)
	for _, a := range c.arrays {
		shape := a.shape()
		if s.batch > 1 || a.axes == 0 {
			shape = slices.Insert(shape, 0, s.batch)
		}
		p.operands = append(p.operands, operand{a.typ, shape})
	}
	if p.paired {
		p.operands = []operand{{c.typ, []int{2, c.n}}}
	}
	if r.inGonum() {
		p.gonum = c.gonum
	}
	if !s.has(useOption) {
		p.onDevice = c.onDevice
	}
	p.peer = peer.BLAS{Type: r.typ, Name: r.name, Stem: r.stem, Batch: s.batch, Args: c.peerArgs()}
	if r.typ.IsComplex() {
		for _, a := range c.conjugate {
			p.peerConjugates = append(p.peerConjugates, a.operand)
		}
	}
	if r.form.level == 3 {
		p.work, p.unit = c.operations(), "GFLOP/s"
		p.lighter = c.lighten()
	} else {
		p.work, p.unit = c.traffic(), bandwidthUnit
	}
	return p, nil
}

// sizes returns those of m, n and k that the routine takes, and their names.
func (c *blasCall) sizes() (sizes []*int, names []string) {
	for i, name := range []string{"m", "n", "k"} {
		if c.takes(name) {
			sizes, names = append(sizes, []*int{&c.m, &c.n, &c.k}[i]), append(names, strings.ToUpper(name))
		}
	}
	return sizes, names
}

func (c *blasCall) readSizes() error {
	given := c.spec.sizes
	sizes, names := c.sizes()
	if len(given) != 1 && len(given) != len(sizes) {
		return fmt.Errorf("its sizes are %s", strings.Join(slices.Compact([]string{"N", strings.Join(names, "x")}), " or "))
	}
	for i, size := range sizes {
		*size = given[i%len(given)]
	}
	c.m = cmp.Or(c.m, c.n)
	c.kl, c.ku = c.m-1, c.n-1
	switch band := c.spec.band; {
	case len(band) > 2 || len(band) == 2 && !c.takes("kl"):
		return fmt.Errorf("its band cannot have %d widths", len(band))
	case len(band) > 0:
		c.kl, c.ku = band[0], band[len(band)-1]
	case c.traits.has(banded):
		c.kl, c.ku = min(c.kl, defaultBand), min(c.ku, defaultBand)
	}
	return nil
}

func (c *blasCall) readFlags() error {
	c.uplo, _ = swapIf(c.spec.has("lower"), gonumblas.Upper, gonumblas.Lower)
	c.side, _ = swapIf(c.spec.has("right"), gonumblas.Left, gonumblas.Right)
	c.diag, _ = swapIf(c.spec.has("unit"), gonumblas.NonUnit, gonumblas.Unit)
	chosen := slices.DeleteFunc(c.transposes(), func(option string) bool { return !c.spec.has(option) })
	if len(chosen) > 1 {
		return fmt.Errorf("it takes only one of %s", strings.Join(chosen, " and "))
	}
	letters := strings.Join(chosen, "") + "nn"
	flags := map[byte]gonumblas.Transpose{'n': gonumblas.NoTrans, 't': gonumblas.Trans, 'c': gonumblas.ConjTrans}
	c.ta, c.tb = flags[letters[0]], flags[letters[1]]
	return nil
}

// array returns the array of this name, or nil.
func (c *blasCall) array(name string) *matrix {
	if i := slices.IndexFunc(c.arrays, func(a *matrix) bool { return a.name == name }); i >= 0 {
		return c.arrays[i]
	}
	return nil
}

// traffic is the bytes that must be read and written.
func (c *blasCall) traffic() (bytes float64) {
	for i, a := range c.arrays {
		passes := 1
		if p := c.problem; p.paired || p.updates && i == len(c.arrays)-1 {
			passes = 2
		}
		bytes += a.used() * float64(passes*c.spec.batch*a.typ.Size())
	}
	return bytes
}

// operations counts real additions and multiplications.
func (c *blasCall) operations() float64 {
	count := scalars.FlopsPerTerm(c.typ) * float64(c.spec.batch) * c.out.used() * float64(c.depth)
	if c.takes("diag") {
		count /= 2
	}
	return count
}

// lighten returns the part of the work that gonum does in a few seconds at most. It is nil for all of it.
func (c *blasCall) lighten() *spec {
	affordable := 2e9 // Only its real gemm has threads and blocking.
	if c.stem == "gemm" && !c.typ.IsComplex() {
		affordable = 10e9 * float64(runtime.GOMAXPROCS(0))
	}
	share := affordable / c.problem.work
	if share >= 1 {
		return nil
	}
	part, items := c.spec, share*float64(c.spec.batch)
	part.batch, part.sizes = max(1, int(items)), nil
	sizes, _ := c.sizes()
	for _, size := range sizes {
		if size == c.divisible {
			size = new(max(1, int(min(items, 1)*float64(*size))))
		}
		part.sizes = append(part.sizes, *size)
	}
	return &part
}

// describeAs describes a case as the routine of this name would.
func describeAs(name string, s spec) (*problem, error) {
	all := typedRoutines()
	return all[slices.IndexFunc(all, func(r typedRoutine) bool { return r.name == name })].describe(s)
}

// describeMul is dgemm as a user of mat.Dense meets it.
func describeMul(s spec) (*problem, error) {
	p, err := describeAs("dgemm", s)
	if err != nil {
		return nil, err
	}
	p.onDevice, p.lighter = nil, nil
	p.gonum = func(d data) func() {
		dense := func(i int) *mat.Dense {
			return mat.NewDense(p.operands[i].shape[0], p.operands[i].shape[1], values[float64](d[i]))
		}
		a, b, c := dense(0), dense(1), dense(2)
		return func() { c.Mul(a, b) }
	}
	return p, nil
}

// describeCopy is the device's own copy of float32 values, against which other rates in GB/s are measured.
func describeCopy(s spec) (*problem, error) {
	p, err := describeAs("scopy", s)
	if err != nil {
		return nil, err
	}
	p.peer, p.gonum = nil, nil
	p.onDevice = func(s *device.Stream, v []engine.View) (call, release func() error, err error) {
		src, dst := args.Typed[float32](v[0]), args.Typed[float32](v[1])
		return func() error { return device.Copy(s, dst, src) }, nil, nil
	}
	return p, nil
}
