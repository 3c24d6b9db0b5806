package dropin

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
)

// BenchmarkAgainstGonum times every method in turn under gonum and under the
// adapter in Auto, with four sets of flags, and reports the set that fares
// worst. "of-allowance" is the time lost over 5% of gonum's or 30 ns, whichever is more.
func BenchmarkAgainstGonum(b *testing.B) {
	impl := newAdapter(devtest.Open(b), Auto)
	for _, m := range methods {
		for _, n := range [][]int{{1, 4, 32, 256, 1 << 12, 1 << 17}, {1, 2, 4, 16, 64, 256}, {1, 2, 4, 16, 64, 128, 256}}[m.level()-1] {
			b.Run(fmt.Sprintf("%s/%d", m.name, n), func(b *testing.B) { compete(b, impl, m, n, 1) })
		}
	}
}

// BenchmarkZeroFactors does the same with factors of 0, which several detours serve.
func BenchmarkZeroFactors(b *testing.B) {
	impl := newAdapter(devtest.Open(b), Auto)
	for _, m := range methods {
		for _, n := range []int{1, 16, 256} {
			if m.routine == "gbmv" || m.level() == 3 {
				b.Run(fmt.Sprintf("%s/%d", m.name, n), func(b *testing.B) { compete(b, impl, m, n, 0) })
			}
		}
	}
}

func compete(b *testing.B, impl *adapter, m method, n int, factor complex128) {
	var races []*race
	for c := range m.calls(style{only: 4, sizes: []int{n}, busy: true}) {
		args := c.steadyValues(factor)
		races = append(races, newRace(bound(&native{}, m, args), bound(impl, m, args)))
	}
	report(b, races...)
}

// report runs the races, and gives the times of the one that fares worst.
func report(b *testing.B, races ...*race) {
	for b.Loop() {
		for _, r := range races {
			r.lap()
		}
	}
	worst := slices.MaxFunc(races, func(x, y *race) int { return cmp.Compare(x.ofAllowance(), y.ofAllowance()) })
	b.ReportMetric(median(worst.gonum)+median(worst.lost), "ns/op")
	b.ReportMetric(median(worst.gonum), "gonum-ns/op")
	b.ReportMetric(worst.ofAllowance(), "of-allowance")
}

// race times two calls in pairs of short laps, so that other work on the machine slows both alike.
type race struct {
	calls       [2]func()
	repeats     int
	gonum, lost []float64 // Nanoseconds for one call, in each lap.
}

func newRace(gonum, routed func()) *race {
	trial := race{calls: [2]func(){gonum, routed}, repeats: 1}
	for range 3 {
		trial.lap()
	}
	const lapNanoseconds = 10_000
	return &race{calls: trial.calls, repeats: int(lapNanoseconds/(slices.Min(trial.gonum)+1)) + 1}
}

func (r *race) lap() {
	var took [2]float64
	for _, i := range []int{0, 1, 1, 0} { // Neither gains from coming second.
		start := time.Now()
		for range r.repeats {
			r.calls[i]()
		}
		took[i] += float64(time.Since(start)) / float64(2*r.repeats)
	}
	r.gonum, r.lost = append(r.gonum, took[0]), append(r.lost, took[1]-took[0])
}

func (r *race) ofAllowance() float64 { return median(r.lost) / max(0.05*median(r.gonum), 30) }

func median(x []float64) float64 { return slices.Sorted(slices.Values(x))[len(x)/2] }

// steadyValues returns arguments whose values neither overflow nor become subnormal, however often the call is repeated.
func (c *call) steadyValues(factor complex128) []reflect.Value {
	for i, arg := range c.args {
		switch arg := arg.(type) {
		case int:
			// With a negative increment gonum's ger is no yardstick, and the others do nothing.
			if slices.Contains([]string{"ger", "scal", "asum", "nrm2", "amax"}, c.routine) {
				c.args[i] = max(arg, -arg)
			}
		case complex128:
			if arg != 0 {
				c.args[i] = factor
			}
		case blas.DrotmParams:
			c.args[i] = blas.DrotmParams{Flag: blas.Rescaling, H: [4]float64{0, 1, 1, 0}}
		case *operand:
			for cell, v := range arg.cells {
				if arg.cells[cell] = 1e-12; math.Abs(real(v)) == diagonalSize {
					arg.cells[cell] = 1
				}
			}
		}
	}
	if c.routine == "rot" {
		c.args[len(c.args)-2] = 0i
	}
	args, _ := c.values()
	return args
}

// bound returns a call of m on impl that, unlike a call through reflect, costs what one through an interface does.
func bound[I *native | *adapter](impl I, m method, args []reflect.Value) func() {
	f, _ := reflect.TypeOf(impl).MethodByName(m.name)
	return map[kernels.Type]func(I, any, []reflect.Value) func(){
		kernels.Float32: bind[I, float32, float32], kernels.Float64: bind[I, float64, float64],
		kernels.Complex64: bind[I, complex64, float32], kernels.Complex128: bind[I, complex128, float64],
	}[m.typ](impl, f.Func.Interface(), args)
}

// ofType returns, in order, the arguments that are a V.
func ofType[V any](args []reflect.Value) (values []V) {
	for _, arg := range args {
		if v, ok := reflect.TypeAssert[V](arg); ok {
			values = append(values, v)
		}
	}
	return values
}

func bind[I any, T kernels.Scalar, R float](impl I, function any, args []reflect.Value) func() {
	type (
		trans = blas.Transpose
		uplo  = blas.Uplo
		diag  = blas.Diag
	)
	i, v, s, r := ofType[int](args), ofType[[]T](args), ofType[T](args), ofType[R](args)
	t, u, d, lr := ofType[trans](args), ofType[uplo](args), ofType[diag](args), ofType[blas.Side](args)
	sp, dp := ofType[blas.SrotmParams](args), ofType[blas.DrotmParams](args)
	switch f := function.(type) {
	case func(I, int, []T, int) R:
		return func() { f(impl, i[0], v[0], i[1]) }
	case func(I, int, []T, int) int:
		return func() { f(impl, i[0], v[0], i[1]) }
	case func(I, int, T, []T, int):
		return func() { f(impl, i[0], s[0], v[0], i[1]) }
	case func(I, int, R, []T, int):
		return func() { f(impl, i[0], r[0], v[0], i[1]) }
	case func(I, int, []T, int, []T, int):
		return func() { f(impl, i[0], v[0], i[1], v[1], i[2]) }
	case func(I, int, []T, int, []T, int) T:
		return func() { f(impl, i[0], v[0], i[1], v[1], i[2]) }
	case func(I, int, []T, int, []T, int) float64:
		return func() { f(impl, i[0], v[0], i[1], v[1], i[2]) }
	case func(I, int, T, []T, int, []T, int):
		return func() { f(impl, i[0], s[0], v[0], i[1], v[1], i[2]) }
	case func(I, int, T, []T, int, []T, int) T:
		return func() { f(impl, i[0], s[0], v[0], i[1], v[1], i[2]) }
	case func(I, int, []T, int, []T, int, T, T):
		return func() { f(impl, i[0], v[0], i[1], v[1], i[2], s[0], s[1]) }
	case func(I, int, []T, int, []T, int, blas.SrotmParams):
		return func() { f(impl, i[0], v[0], i[1], v[1], i[2], sp[0]) }
	case func(I, int, []T, int, []T, int, blas.DrotmParams):
		return func() { f(impl, i[0], v[0], i[1], v[1], i[2], dp[0]) }
	case func(I, trans, int, int, T, []T, int, []T, int, T, []T, int):
		return func() { f(impl, t[0], i[0], i[1], s[0], v[0], i[2], v[1], i[3], s[1], v[2], i[4]) }
	case func(I, trans, int, int, int, int, T, []T, int, []T, int, T, []T, int):
		return func() { f(impl, t[0], i[0], i[1], i[2], i[3], s[0], v[0], i[4], v[1], i[5], s[1], v[2], i[6]) }
	case func(I, uplo, int, T, []T, int, []T, int, T, []T, int):
		return func() { f(impl, u[0], i[0], s[0], v[0], i[1], v[1], i[2], s[1], v[2], i[3]) }
	case func(I, uplo, int, int, T, []T, int, []T, int, T, []T, int):
		return func() { f(impl, u[0], i[0], i[1], s[0], v[0], i[2], v[1], i[3], s[1], v[2], i[4]) }
	case func(I, uplo, int, T, []T, []T, int, T, []T, int):
		return func() { f(impl, u[0], i[0], s[0], v[0], v[1], i[1], s[1], v[2], i[2]) }
	case func(I, uplo, trans, diag, int, []T, int, []T, int):
		return func() { f(impl, u[0], t[0], d[0], i[0], v[0], i[1], v[1], i[2]) }
	case func(I, uplo, trans, diag, int, int, []T, int, []T, int):
		return func() { f(impl, u[0], t[0], d[0], i[0], i[1], v[0], i[2], v[1], i[3]) }
	case func(I, uplo, trans, diag, int, []T, []T, int):
		return func() { f(impl, u[0], t[0], d[0], i[0], v[0], v[1], i[1]) }
	case func(I, int, int, T, []T, int, []T, int, []T, int):
		return func() { f(impl, i[0], i[1], s[0], v[0], i[2], v[1], i[3], v[2], i[4]) }
	case func(I, uplo, int, R, []T, int, []T, int):
		return func() { f(impl, u[0], i[0], r[0], v[0], i[1], v[1], i[2]) }
	case func(I, uplo, int, R, []T, int, []T):
		return func() { f(impl, u[0], i[0], r[0], v[0], i[1], v[1]) }
	case func(I, uplo, int, T, []T, int, []T, int, []T, int):
		return func() { f(impl, u[0], i[0], s[0], v[0], i[1], v[1], i[2], v[2], i[3]) }
	case func(I, uplo, int, T, []T, int, []T, int, []T):
		return func() { f(impl, u[0], i[0], s[0], v[0], i[1], v[1], i[2], v[2]) }
	case func(I, trans, trans, int, int, int, T, []T, int, []T, int, T, []T, int):
		return func() { f(impl, t[0], t[1], i[0], i[1], i[2], s[0], v[0], i[3], v[1], i[4], s[1], v[2], i[5]) }
	case func(I, blas.Side, uplo, int, int, T, []T, int, []T, int, T, []T, int):
		return func() { f(impl, lr[0], u[0], i[0], i[1], s[0], v[0], i[2], v[1], i[3], s[1], v[2], i[4]) }
	case func(I, uplo, trans, int, int, T, []T, int, T, []T, int):
		return func() { f(impl, u[0], t[0], i[0], i[1], s[0], v[0], i[2], s[1], v[1], i[3]) }
	case func(I, uplo, trans, int, int, R, []T, int, R, []T, int):
		return func() { f(impl, u[0], t[0], i[0], i[1], r[0], v[0], i[2], r[1], v[1], i[3]) }
	case func(I, uplo, trans, int, int, T, []T, int, []T, int, T, []T, int):
		return func() { f(impl, u[0], t[0], i[0], i[1], s[0], v[0], i[2], v[1], i[3], s[1], v[2], i[4]) }
	case func(I, uplo, trans, int, int, T, []T, int, []T, int, R, []T, int):
		return func() { f(impl, u[0], t[0], i[0], i[1], s[0], v[0], i[2], v[1], i[3], r[0], v[2], i[4]) }
	case func(I, blas.Side, uplo, trans, diag, int, int, T, []T, int, []T, int):
		return func() { f(impl, lr[0], u[0], t[0], d[0], i[0], i[1], s[0], v[0], i[2], v[1], i[3]) }
	}
	panic(fmt.Sprintf("no case for %T", function))
}
