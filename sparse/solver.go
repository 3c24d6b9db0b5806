package sparse

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// Preconditioner is an approximate inverse of A, which a solver applies to need fewer iterations.
type Preconditioner int

// The preconditioners.
const (
	Jacobi   Preconditioner = iota // The inverse of the diagonal, with 1 where an element has no inverse.
	Identity                       // None.
)

// Settings say how a solver runs. The zero value gives the defaults.
type Settings struct {
	// Tolerance is the [Result.Residual] to reach. Zero means 1e-8 in double precision, and 1e-4 in single.
	Tolerance float64
	// MaxIterations limits the work. Zero means ten times the order of A.
	MaxIterations  int
	Preconditioner Preconditioner
	// Monitor, if set, is given the iteration's own estimate of the residual after each step.
	// An error from it, such as a context's, ends the solve and is wrapped in the solver's.
	Monitor func(Result) error
}

// Result says how far a solver came.
type Result struct {
	Iterations int
	// Residual is ‖b − A·x‖/‖b‖ in the 2-norm. That which a solver returns is computed afresh from x.
	Residual float64
}

// ErrNotConverged is wrapped, with the cause, by a solver that stops short of its tolerance.
// x then holds the last iterate, and the [Result] describes it.
var ErrNotConverged = errors.New("no convergence")

// solver is the state that the methods share. After an error, its operations do nothing.
type solver[T Scalar] struct {
	Settings
	Result
	s     *device.Stream
	a     *CSR[T]
	b, x  device.Array[T]
	err   error
	owned []device.Array[T]

	r        device.Array[T] // The residual over scale, which keeps inner products far from overflow and underflow.
	inverse  device.Array[T] // Of the diagonal, for Jacobi.
	numbers  device.Array[T] // What an iteration's reductions leave.
	bNorm    float64
	scale    float64
	gain     float64 // What products with A are divided by, for the same reason as r is by scale.
	goal     float64 // The norm of r that ends a run.
	stop     error   // Why no further run may start.
	roundoff float64
}

// mostNumbers is the most reductions in an iteration.
const mostNumbers = 5

// method makes its vectors, and returns a function that iterates from r, whose norm it is given.
// That reports whether [solver.advance] ended the run. If not, the recurrence has broken down.
type method[T Scalar] func(*solver[T]) (run func(norm float64) bool)

func solve[T Scalar](s *device.Stream, routine string, a *CSR[T], b, x device.Array[T], settings Settings, m method[T]) (Result, error) {
	in, out := args.In("b", b, ""), args.Out("x", x, "")
	defer a.begin(s, routine, in, out)()
	if err := cmp.Or(a.check((*engine.Stream)(s), in, out), settings.check()); err != nil {
		return Result{}, err
	}
	if a.rows != a.cols || in.View.Rank != 1 || b.Len() != a.rows || !in.View.SameShape(&out.View) {
		return Result{}, a.mismatch("they must be n×n, n and n", in, out)
	}
	typ, tolerance := kernels.TypeOf[T](), 1e-4
	if typ.IsDouble() {
		tolerance = 1e-8
	}
	settings.Tolerance, settings.MaxIterations = cmp.Or(settings.Tolerance, tolerance), cmp.Or(settings.MaxIterations, 10*a.rows)
	w := &solver[T]{Settings: settings, s: s, a: a, b: b, x: x, gain: 1, roundoff: typ.Roundoff()}
	defer func() {
		for _, v := range w.owned {
			_ = v.Close() // It never fails.
		}
	}()
	err := w.iterate(m)
	return w.Result, cmp.Or(w.err, err)
}

func (s *Settings) check() error {
	switch {
	case s.Tolerance < 0 || !scalars.Finite(s.Tolerance):
		return fmt.Errorf("settings.Tolerance: it is %v, and must be finite and not negative", s.Tolerance)
	case s.MaxIterations < 0:
		return fmt.Errorf("settings.MaxIterations: it is %d, and must not be negative", s.MaxIterations)
	case s.Preconditioner != Jacobi && s.Preconditioner != Identity:
		return fmt.Errorf("settings.Preconditioner: %d is not Jacobi or Identity", s.Preconditioner)
	}
	return nil
}

// iterate runs a method until the true residual is small enough. A recurrence drifts from
// that, or may break down, and it is then started again for as long as that helps.
func (w *solver[T]) iterate(m method[T]) error {
	switch w.bNorm = w.norm(w.b); {
	case w.err != nil:
		return w.err
	case w.bNorm == 0:
		return blas.Copy(w.s, w.b, w.x)
	case !scalars.Finite(w.bNorm):
		return fmt.Errorf("b: its norm is %v", w.bNorm)
	}
	w.r, w.numbers = w.vector(), w.array(mostNumbers)
	if w.Preconditioner == Jacobi {
		w.inverse = w.vector()
		w.do(func() error { return w.a.diagonal((*engine.Stream)(w.s), w.inverse, true) })
	}
	run, norm := m(w), w.measure()
	if !scalars.Finite(norm) {
		return errors.New("a and x: the residual of the first guess is not finite")
	}
	for w.err == nil && w.Residual > w.Tolerance && w.stop == nil {
		w.scale = powerNear[T](norm)
		w.combine(0, w.r, fromReal[T](1/w.scale), w.r)
		before, done := norm, w.Iterations
		w.goal = min(max(w.Tolerance*w.bNorm, w.roundoff*norm), norm/4) / w.scale
		ended := run(norm / w.scale)
		switch norm = w.measure(); {
		case w.stop != nil:
		case !ended && w.Iterations == done:
			w.stop = fmt.Errorf("%w: the method broke down", ErrNotConverged)
		case ended && norm > before/2:
			w.stop = fmt.Errorf("%w: rounding keeps the residual from falling further", ErrNotConverged)
		}
		if !scalars.Finite(norm) {
			w.stop = fmt.Errorf("%w: the iterates overflowed", ErrNotConverged)
		}
	}
	if w.stop == nil || w.Residual <= w.Tolerance && errors.Is(w.stop, ErrNotConverged) {
		return nil
	}
	return fmt.Errorf("%w, at a residual of %.2g after %d iterations", w.stop, w.Residual, w.Iterations)
}

// powerNear returns a power of two near x, within limits that keep both it and its inverse normal in T.
func powerNear[T Scalar](x float64) float64 {
	limit := 120
	if kernels.TypeOf[T]().IsDouble() {
		limit = 1000
	}
	return math.Ldexp(1, min(max(math.Ilogb(x), -limit), limit))
}

func fromReal[T Scalar](x float64) T { return scalars.From[T](complex(x, 0)) }

// measure puts b − A·x in r, and waits for its norm.
func (w *solver[T]) measure() float64 {
	w.combine(1, w.b, 0, w.r)
	w.do(func() error { return MulVec(w.s, -1, w.a, w.x, 1, w.r) })
	norm := w.norm(w.r)
	w.Residual = norm / w.bNorm
	return norm
}

// advance counts an iteration that has left r with this norm, and reports whether the run goes on.
func (w *solver[T]) advance(norm float64) bool {
	w.Iterations++
	if w.Monitor != nil {
		w.stop = w.Monitor(Result{w.Iterations, norm * w.scale / w.bNorm})
	}
	if w.stop == nil && w.Iterations == w.MaxIterations {
		w.stop = fmt.Errorf("%w: MaxIterations is reached", ErrNotConverged)
	}
	return w.stop == nil && norm > w.goal
}

func (w *solver[T]) do(operation func() error) {
	if w.err == nil {
		w.err = operation()
	}
}

// array returns zeros. Those of device.New would count among the operands in a profile.
func (w *solver[T]) array(n int) (v device.Array[T]) {
	w.do(func() error {
		zeros, err := (*engine.Stream)(w.s).Zeros(kernels.TypeOf[T](), n)
		v = args.Typed[T](zeros)
		return err
	})
	w.owned = append(w.owned, v)
	return v
}

func (w *solver[T]) vector() device.Array[T] { return w.array(w.a.rows) }

// preconditioner returns a function that applies it to a vector. The next call overwrites the result, and with no
// preconditioner that is the vector itself.
func (w *solver[T]) preconditioner() func(device.Array[T]) device.Array[T] {
	if w.Preconditioner == Identity {
		return func(v device.Array[T]) device.Array[T] { return v }
	}
	z, n := w.vector(), w.a.rows
	return func(v device.Array[T]) device.Array[T] {
		w.do(func() error { return blas.Dgmm(w.s, blas.Right, v.Reshape(1, n), w.inverse, z.Reshape(1, n)) })
		return z
	}
}

// apply computes y = A·x/gain.
func (w *solver[T]) apply(x, y device.Array[T]) {
	w.do(func() error { return MulVec(w.s, fromReal[T](1/w.gain), w.a, x, 0, y) })
}

// combine computes y = alpha·x + beta·y.
func (w *solver[T]) combine(alpha T, x device.Array[T], beta T, y device.Array[T]) {
	w.do(func() error { return blas.Axpby(w.s, alpha, x, beta, y) })
}

// combineRatios is combine with factors that are still on the device.
func (w *solver[T]) combineRatios(alpha blas.Ratio[T], x device.Array[T], beta blas.Ratio[T], y device.Array[T]) {
	w.do(func() error { return blas.AxpbyRatio(w.s, alpha, x, beta, y) })
}

// step moves the solution along a direction that is scaled as r is, by a length that was found with [solver.apply].
func (w *solver[T]) step(length T, direction device.Array[T]) {
	w.combine(length*fromReal[T](w.scale/w.gain), direction, 1, w.x)
}

func (w *solver[T]) norm(v device.Array[T]) (norm float64) {
	w.do(func() (err error) {
		norm, err = blas.Nrm2(w.s, v)
		return err
	})
	return norm
}

// dot waits for xᴴ·y.
func (w *solver[T]) dot(x, y device.Array[T]) (dot T) {
	w.do(func() (err error) {
		dot, err = blas.Dot(w.s, x.Conj(), y)
		return err
	})
	return dot
}

// inner queues xᴴ·y, and returns the element of numbers that it goes to.
func (w *solver[T]) inner(number int, x, y device.Array[T]) device.Array[T] {
	result := w.numbers.Index(0, number)
	w.do(func() error { return blas.DotTo(w.s, x.Conj(), y, result) })
	return result
}

// await is an iteration's one wait. It returns the inner products, the norm of r, and whether all are there and finite.
func (w *solver[T]) await() (numbers [mostNumbers]T, norm float64, ok bool) {
	const last = mostNumbers - 1
	w.do(func() error { return blas.Nrm2To(w.s, w.r, w.numbers.Index(0, last)) })
	w.do(func() error { return w.numbers.Download(w.s, numbers[:]) })
	ok = w.err == nil
	for _, number := range numbers {
		ok = ok && scalars.Finite(number)
	}
	return numbers, real(scalars.Wide(numbers[last])), ok
}
