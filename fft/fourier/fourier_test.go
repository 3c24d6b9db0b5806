package fourier_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/cmplxs"
	gonum "gonum.org/v1/gonum/dsp/fourier"

	"github.com/clnum/clnum"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft/fourier"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// constructors pairs each of ours with gonum's. The tests find the methods by reflection, so that none can be missed.
var constructors = [][2]any{
	{fourier.NewFFT, gonum.NewFFT}, {fourier.NewCmplxFFT, gonum.NewCmplxFFT}, {fourier.NewDCT, gonum.NewDCT},
	{fourier.NewDST, gonum.NewDST}, {fourier.NewQuarterWaveFFT, gonum.NewQuarterWaveFFT},
}

// invoke returns a function's first result, or the text of its panic.
func invoke(f reflect.Value, args ...any) (result any) {
	defer func() {
		if cause := recover(); cause != nil {
			result = fmt.Sprint("panic: ", cause)
		}
	}()
	var in []reflect.Value
	for _, arg := range args {
		in = append(in, reflect.ValueOf(arg))
	}
	return f.Call(in)[0].Interface()
}

// slice returns n seeded values of a slice type, or nil if n is negative.
func slice(typ reflect.Type, n int) any {
	switch {
	case n < 0:
		return reflect.Zero(typ).Interface()
	case typ.Elem().Kind() == reflect.Float64:
		return scalars.Gaussian[float64](1, n)
	default:
		return scalars.Gaussian[complex128](1, n)
	}
}

// requireSame allows for the error of gonum's real transforms, which grows with the length.
func requireSame(t *testing.T, want, got any, what ...any) {
	t.Helper()
	if x, ok := want.([]float64); ok {
		require.IsType(t, want, got, what...)
		want, got = scalars.Widen(x), scalars.Widen(got.([]float64))
	}
	x, ok := want.([]complex128)
	if !ok {
		require.Equal(t, want, got, what...)
		return
	}
	require.IsType(t, want, got, what...)
	require.Len(t, got, len(x), what...)
	require.LessOrEqual(t, cmplxs.Distance(x, got.([]complex128), 2), 1e-11*cmplxs.Norm(x, 2), what...)
}

// compare calls every method of every type at one length, with good and bad arguments.
func compare(t *testing.T, n int) {
	for _, pair := range constructors {
		ours, theirs := invoke(reflect.ValueOf(pair[0]), n), invoke(reflect.ValueOf(pair[1]), n)
		if _, panicked := theirs.(string); panicked {
			require.Equal(t, theirs, ours)
			continue
		}
		require.Equal(t, reflect.TypeOf(theirs).NumMethod(), reflect.TypeOf(ours).NumMethod())
		for m, want := range reflect.ValueOf(theirs).Methods() {
			got, what := reflect.ValueOf(ours).MethodByName(m.Name), fmt.Sprintf("%T.%s at length %d", ours, m.Name, n)
			require.Equal(t, want.Type(), got.Type(), what)
			compareMethod(t, want, got, n, what)
		}
	}
}

func compareMethod(t *testing.T, want, got reflect.Value, n int, what string) {
	switch typ := want.Type(); {
	case typ.NumOut() == 0:
	case typ.NumIn() == 0:
		requireSame(t, invoke(want), invoke(got), what)
	case typ.NumIn() == 1:
		for _, i := range []int{-1, 0, 1, (n - 1) / 2, n / 2, n/2 + 1, n - 1, n} {
			requireSame(t, invoke(want, i), invoke(got, i), what)
		}
	default:
		for _, src := range []int{n, n/2 + 1, n + 1} {
			for _, dst := range []int{-1, 0, n, n/2 + 1} {
				x := slice(typ.In(1), src)
				requireSame(t, invoke(want, slice(typ.In(0), dst), x), invoke(got, slice(typ.In(0), dst), x), what)
				require.Equal(t, slice(typ.In(1), src), x, "%s changed its input", what)
			}
		}
		for offset := 0; offset < 2 && typ.In(0) == typ.In(1) && n > 0; offset++ {
			aliased := func(f reflect.Value) any {
				x := reflect.ValueOf(slice(typ.In(0), n+1))
				return invoke(f, x.Slice(offset, offset+n).Interface(), x.Slice(0, n).Interface())
			}
			requireSame(t, aliased(want), aliased(got), what)
		}
	}
}

func TestEveryMethodIsGonums(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		defer clnum.Use(d, clnum.Offload(clnum.Always))()
		for _, n := range []int{1, 2, 3, 4, 5, 8, 15, 34, 100, 1008, 1009, 1010, 1018, 6000} {
			devtest.RanKernel(t, d, func() error {
				compare(t, n)
				return nil
			})
		}
		compare(t, 0)
		compare(t, -1)
	})
}

func TestRadixFunctionsAreGonums(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		defer clnum.Use(d, clnum.Offload(clnum.Always))()
		for i, pair := range [][2]any{
			{fourier.CoefficientsRadix2, gonum.CoefficientsRadix2}, {fourier.SequenceRadix2, gonum.SequenceRadix2},
			{fourier.CoefficientsRadix4, gonum.CoefficientsRadix4}, {fourier.SequenceRadix4, gonum.SequenceRadix4},
			{fourier.PadRadix2, gonum.PadRadix2}, {fourier.PadRadix4, gonum.PadRadix4},
			{fourier.TrimRadix2, gonum.TrimRadix2}, {fourier.TrimRadix4, gonum.TrimRadix4},
		} {
			before := d.Stats().Launches
			for _, n := range []int{0, 1, 2, 4, 6, 8, 100, 1024} {
				x, y := scalars.Gaussian[complex128](1, n), scalars.Gaussian[complex128](1, n)
				requireSame(t, invoke(reflect.ValueOf(pair[1]), x), invoke(reflect.ValueOf(pair[0]), y), "function %d at length %d", i, n)
				requireSame(t, x, y)
			}
			require.Equal(t, i < 4 && d.Info().Kind != device.Host, d.Stats().Launches > before)
		}
	})
}

func TestZeroValueAndReset(t *testing.T) {
	var plan fourier.CmplxFFT
	require.Zero(t, plan.Len())
	require.PanicsWithValue(t, "fourier: sequence length mismatch", func() { plan.Coefficients(nil, make([]complex128, 2)) })
	for _, n := range []int{12, 5} {
		plan.Reset(n)
		x := scalars.Gaussian[complex128](1, n)
		require.Equal(t, gonum.NewCmplxFFT(n).Coefficients(nil, x), plan.Coefficients(nil, x), "a short transform keeps gonum's bits")
	}
}

// At this length Bluestein's algorithm and gonum's are about level.
func TestGonumKeepsALengthThatGainsLittle(t *testing.T) {
	t.Setenv("CLNUM_OFFLOAD", "never")
	x := scalars.Gaussian[float64](1, 2*193)
	require.Equal(t, gonum.NewFFT(len(x)).Coefficients(nil, x), fourier.NewFFT(len(x)).Coefficients(nil, x))
}

func requireImpulse(t *testing.T, n int) {
	const at = 12345
	x := make([]complex128, n)
	x[at] = 1
	roots, worst := dft.NewSplitRoots(n), 0.0
	for k, z := range fourier.NewCmplxFFT(n).Coefficients(x, x) {
		worst = max(worst, cmplx.Abs(z-roots.At(k*at%n)))
	}
	require.Less(t, worst, 1e-13)
}

// gonum panics at the first length, and takes minutes over the second.
func TestLengthsThatDefeatGonum(t *testing.T) {
	const manyFactors = 3188646
	require.Panics(t, func() { gonum.NewCmplxFFT(manyFactors) })
	t.Setenv("CLNUM_OFFLOAD", "never")
	requireImpulse(t, manyFactors)
	requireImpulse(t, 250007)
	ones := slices.Repeat([]float64{1}, manyFactors)
	require.InEpsilon(t, manyFactors, real(fourier.NewFFT(manyFactors).Coefficients(nil, ones)[0]), 1e-14)
}

func TestWhereACallRuns(t *testing.T) {
	d, other := devtest.OpenCL(t), devtest.OpenCL(t)
	launches := func(d *device.Device, plan *fourier.CmplxFFT) bool {
		before := d.Stats().Launches
		plan.Coefficients(nil, make([]complex128, plan.Len()))
		return d.Stats().Launches > before
	}
	t.Setenv("CLNUM_OFFLOAD", "auto")
	short, long := fourier.NewCmplxFFT(256), fourier.NewCmplxFFT(1<<17)
	defer clnum.Use(d)()
	assert.False(t, launches(d, short))
	assert.True(t, launches(d, long), "a plan may be older than Use")

	t.Setenv("CLNUM_OFFLOAD", "never")
	assert.False(t, launches(d, fourier.NewCmplxFFT(1<<17)))
	assert.True(t, launches(d, long), "the variable is read when a plan is made")
	t.Setenv("CLNUM_OFFLOAD", "always")
	assert.True(t, launches(d, fourier.NewCmplxFFT(256)))

	undo := clnum.Use(other, clnum.Offload(clnum.Always))
	assert.True(t, launches(other, short))
	undo()
	assert.False(t, launches(other, long))
}

func TestTheHostFinishesWhatADeviceCannot(t *testing.T) {
	closed := devtest.OpenCL(t)
	require.NoError(t, closed.Close())
	undo := clnum.Use(closed, clnum.Offload(clnum.Always))
	compare(t, 1018)
	undo()
	require.Positive(t, closed.Stats().Fallbacks)

	for _, pose := range []func(*kernels.Target){
		func(t *kernels.Target) { t.Float64 = false }, func(t *kernels.Target) { t.MaxAlloc = 1 << 10 },
	} {
		d := devtest.OpenCL(t, devtest.Pose(pose))
		undo := clnum.Use(d, clnum.Offload(clnum.Always))
		compare(t, 100)
		undo()
		require.Zero(t, d.Stats().Launches+d.Stats().Fallbacks)
	}
}

func TestGoroutinesShareAPlan(t *testing.T) {
	d := devtest.OpenCL(t)
	for _, mode := range []clnum.Mode{clnum.Never, clnum.Always} {
		undo := clnum.Use(d, clnum.Offload(mode))
		for _, n := range []int{360, 1018} {
			plan := fourier.NewFFT(n)
			var group sync.WaitGroup
			for g := range 8 {
				group.Go(func() {
					x := scalars.Gaussian[float64](uint64(g), n)
					for range 100 {
						back := plan.Sequence(nil, plan.Coefficients(nil, x))
						assert.True(t, slices.EqualFunc(x, back, func(a, b float64) bool { return math.Abs(a-b/float64(n)) < 1e-12 }))
					}
				})
			}
			group.Wait()
		}
		undo()
	}
}
