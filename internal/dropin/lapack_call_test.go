package dropin

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/clnum/clnum/internal/scalars"
)

var gonumLAPACK = gonum.Implementation{}

// lapackCall is a method's name and its arguments.
type lapackCall struct {
	name string
	args []any
}

// workspace is an argument whose contents mean nothing afterwards, and intWorkspace likewise.
type (
	workspace    []float64
	intWorkspace []int
	// unsigned holds vectors that may have either sign.
	unsigned []float64
)

// padding is the number of cells between rows.
const padding = 2

// stored returns the elements of a well-conditioned matrix, with rows that are padded. Each triangle of a square
// one is that of a positive definite matrix.
func stored(rows, cols int) []float64 {
	a := scalars.Gaussian[float64](uint64(rows*100+cols), (rows-1)*(cols+padding)+cols)
	for i := range min(rows, cols) {
		a[i*(cols+padding+1)] = 4*math.Sqrt(float64(max(rows, cols))) + float64(i)
	}
	return a
}

// lapackCalls returns good calls of every method that the device serves, with the least workspace that gonum takes.
func lapackCalls(m, n, k int) (calls []lapackCall) {
	add := func(name string, args ...any) { calls = append(calls, lapackCall{name, args}) }
	work := func(size int) workspace { return make(workspace, size) }
	const p = padding
	short, long := min(m, n), max(m, n)
	square, sides, tau, ints := stored(n, n), stored(n, k), slices.Repeat([]float64{0.01}, short), make(intWorkspace, n)
	pivots := make([]int, n)
	for i := range pivots {
		pivots[i] = i + (n-i)/2
	}

	add("Dgetrf", m, n, scalars.Gaussian[float64](1, (m-1)*(n+p)+n), n+p, make([]int, short))
	add("Dgetri", n, square, n+p, pivots, work(n), n)
	add("Dgeqrf", m, n, stored(m, n), n+p, tau, work(n), n)
	add("Dgelqf", m, n, stored(m, n), n+p, tau, work(m), m)
	add("Dorgqr", long, short, short-1, stored(long, short), short+p, tau[1:], work(short), short)
	add("Dorglq", short, long, short-1, stored(short, long), long+p, tau[1:], work(short), short)
	for _, trans := range []blas.Transpose{blas.NoTrans, blas.Trans} {
		add("Dgetrs", trans, n, k, square, n+p, pivots, sides, k+p)
		add("Dgels", trans, m, n, k, stored(m, n), n+p, stored(long, k), k+p, work(short+max(short, k)), short+max(short, k))
		add("Dormqr", blas.Left, trans, long, k, short, stored(long, short), short+p, tau, stored(long, k), k+p, work(k), k)
		add("Dormqr", blas.Right, trans, k, long, short, stored(long, short), short+p, tau, stored(k, long), long+p, work(k), k)
		add("Dormlq", blas.Left, trans, long, k, short, stored(short, long), long+p, tau, stored(long, k), k+p, work(k), k)
		add("Dormlq", blas.Right, trans, k, long, short, stored(short, long), long+p, tau, stored(k, long), long+p, work(k), k)
	}
	for i, uplo := range []blas.Uplo{blas.Upper, blas.Lower} {
		trans, diag := []blas.Transpose{blas.ConjTrans, blas.NoTrans}[i], []blas.Diag{blas.NonUnit, blas.Unit}[i]
		sum, other := []lapack.MatrixNorm{lapack.MaxColumnSum, lapack.MaxRowSum}[i], []lapack.MatrixNorm{lapack.MaxAbs, lapack.Frobenius}[i]
		add("Dpotrf", uplo, n, square, n+p)
		add("Dpotri", uplo, n, square, n+p)
		add("Dpotrs", uplo, n, k, square, n+p, sides, k+p)
		add("Dtrtri", uplo, diag, n, square, n+p)
		add("Dtrtrs", uplo, trans, diag, n, k, square, n+p, sides, k+p)
		add("Dgecon", sum, n, square, n+p, 3.0, work(4*n), ints)
		add("Dpocon", uplo, n, square, n+p, 3.0, work(3*n), ints)
		add("Dtrcon", sum, uplo, diag, n, square, n+p, work(3*n), ints)
		for _, norm := range []lapack.MatrixNorm{sum, other} {
			add("Dlange", norm, m, n, stored(m, n), n+p, work(n))
			add("Dlansy", norm, uplo, n, square, n+p, work(n))
			add("Dlantr", norm, uplo, diag, m, n, stored(m, n), n+p, work(n))
		}
		add("Dsyev", lapack.EVCompute, uplo, n, unsigned(square), n+p, make([]float64, n), work(3*n-1), 3*n-1)
		add("Dsyev", lapack.EVNone, uplo, n, workspace(square), n+p, make([]float64, n), work(3*n-1), 3*n-1)
	}
	least := max(3*short+long, 5*short)
	add("Dgesvd", lapack.SVDStore, lapack.SVDStore, m, n, workspace(stored(m, n)), n+p, make([]float64, short),
		unsigned(stored(m, short)), short+p, unsigned(stored(short, n)), n+p, work(least), least)
	add("Dgesvd", lapack.SVDAll, lapack.SVDNone, m, n, workspace(stored(m, n)), n+p, make([]float64, short),
		workspace(stored(m, m)), m+p, []float64{}, 1, work(least), least)
	return calls
}

func (c lapackCall) String() string {
	text := c.name
	for _, arg := range c.args {
		if v := reflect.ValueOf(arg); v.Kind() == reflect.Slice {
			arg = fmt.Sprintf("[%d]", v.Len())
		}
		text += fmt.Sprint(" ", arg)
	}
	return text
}

// with returns c with another argument i.
func (c lapackCall) with(i int, arg any) lapackCall {
	c.args = slices.Clone(c.args)
	c.args[i] = arg
	return c
}

// lapackOutcome is what a call leaves.
type lapackOutcome struct {
	args, results []any
	panic         string
}

// on makes the call with copies of its slices.
func (c lapackCall) on(impl lapack.Float64) (o lapackOutcome) {
	method := reflect.ValueOf(impl).MethodByName(c.name)
	var args []reflect.Value
	for i, arg := range c.args {
		v := reflect.ValueOf(arg)
		if v.Kind() == reflect.Slice {
			v = reflect.MakeSlice(v.Type(), v.Len(), v.Len())
			reflect.Copy(v, reflect.ValueOf(arg))
		}
		args, o.args = append(args, v.Convert(method.Type().In(i))), append(o.args, v.Interface())
	}
	defer func() {
		if cause := recover(); cause != nil {
			o.panic = fmt.Sprint(cause)
		}
	}()
	for _, result := range method.Call(args) {
		o.results = append(o.results, result.Interface())
	}
	return o
}

// requireLikeGonum compares every cell of every operand, and so those between rows and outside a triangle.
func (c lapackCall) requireLikeGonum(t *testing.T, got lapackOutcome) {
	t.Helper()
	const tolerance = 1e-10
	want := c.on(gonumLAPACK)
	require.Empty(t, want.panic+got.panic, c)
	wanted := slices.Concat(want.args, want.results)
	for i, value := range slices.Concat(got.args, got.results) {
		switch value := value.(type) {
		case workspace, intWorkspace:
		case float64:
			require.InEpsilon(t, wanted[i], value, tolerance, c)
		case []float64:
			require.True(t, floats.EqualApprox(wanted[i].([]float64), value, tolerance), "%v: argument %d", c, i)
		case unsigned:
			require.True(t, floats.EqualFunc(wanted[i].(unsigned), value, func(x, y float64) bool {
				return math.Abs(math.Abs(x)-math.Abs(y)) < tolerance
			}), "%v: argument %d", c, i)
		default:
			require.Equal(t, wanted[i], value, "%v: argument %d", c, i)
		}
	}
}

// neighbours returns the calls that differ from c a little, in one argument. Many are bad.
func (c lapackCall) neighbours() (calls []lapackCall) {
	for i, arg := range c.args {
		var others []any
		switch v := reflect.ValueOf(arg); v.Kind() {
		case reflect.Int:
			others = []any{-2, -1, 0, arg.(int) - 1, arg.(int) + 1, arg.(int) - padding - 1}
		case reflect.Float64:
			others = []any{-1.0, 0.0, math.NaN(), math.Inf(1)}
		case reflect.Slice:
			longer := reflect.Append(v.Slice3(0, v.Len(), v.Len()), reflect.Zero(v.Type().Elem()))
			others = []any{v.Slice(0, 0).Interface(), v.Slice(0, max(v.Len()-1, 0)).Interface(), longer.Interface()}
			if pivots, ok := arg.([]int); ok {
				others = append(others, slices.Repeat([]int{0}, len(pivots)), slices.Repeat([]int{99}, len(pivots)))
			}
		default: // A flag.
			others = []any{byte(0), byte('C'), byte('O'), byte('M')}
		}
		for _, other := range others {
			calls = append(calls, c.with(i, other))
		}
	}
	return calls
}
