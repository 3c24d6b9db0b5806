package bench

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

func open(t *testing.T, selector string) *Runner {
	t.Helper()
	r, err := Open(selector, nil)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, r.Close()) })
	return r
}

func named(t *testing.T, name string) Case {
	t.Helper()
	c, err := NewCase(name)
	require.NoError(t, err)
	return c
}

func TestBadNames(t *testing.T) {
	for name, cause := range map[string]string{
		"":                        "the routines are bgemm, caxpby",
		"sgemm":                   "needs sizes",
		"sgemm/0":                 `"0" is not a size`,
		"sgemm/8x":                `"" is not a size`,
		"sgemm/8x8":               "its sizes are N or MxNxK",
		"sgemm/100000":            "more than 2147483647 elements",
		"sgemm/8/batch=-1":        `"-1" is not a size`,
		"sgemm/8/inverse":         "not among its options",
		"sgemm/8/nt/tn":           "only one of nt and tn",
		"ssymv/8x8":               "its sizes are N",
		"ssbmv/8/band=1x2":        "cannot have 2 widths",
		"ssymv/8/band=1":          "not among its options",
		"csyrk/8/c":               "not among its options",
		"sgeam/8/use":             "not among its options",
		"sgemm/8/variant=fastest": `no variant "fastest"`,
		"mul/8/batch=2":           "not among its options",
		"zfft/2x2x2x2":            "up to 3 lengths",
	} {
		_, err := NewCase(name)
		assert.ErrorContains(t, err, cause, name)
	}
}

func TestEveryOptionPasses(t *testing.T) {
	check := func(t *testing.T, selector string) {
		r := open(t, selector)
		for _, name := range []string{
			"sgemm/1", "sgemm/9x7x5/nt", "sgemm/9x7x5/tn/update/views", "sgemm/9x7x5/tt/batch=3/views",
			"sgemm/9x7x5/update/use", "mul/9x7x5", "cfft/1", "cfft/12/batch=3/inverse/inplace", "cfft/3x4x5/batch=2/views",
		} {
			result := r.Check(named(t, name))
			require.Empty(t, result.Failure+result.Skipped, name)
			assert.NotEmpty(t, result.Variant, name)
			assert.Less(t, result.Error, Number(1e-6), name)
		}
	}
	t.Run("host", func(t *testing.T) { check(t, "host") })
	t.Run("opencl", func(t *testing.T) { check(t, devtest.Selector(t)) })
}

// spoil makes a case change its result after each call.
func spoil[T kernels.Scalar](c Case, change func(result []T)) Case {
	honest := c.problem.onDevice
	c.problem.onDevice = func(s *device.Stream, v []engine.View) (func() error, func() error, error) {
		call, release, err := honest(s, v)
		return func() error {
			if err := call(); err != nil {
				return err
			}
			out := args.Typed[T](v[len(v)-1])
			result := make([]T, out.Len())
			if err := out.Download(s, result); err != nil {
				return err
			}
			change(result)
			return out.Set(s, result)
		}, release, err
	}
	return c
}

func TestWrongResultsFail(t *testing.T) {
	const overBound, notFinite = "exceeds the bound", "NaN or Inf"
	idle := named(t, "zgemm/5")
	idle.problem.onDevice = func(*device.Stream, []engine.View) (func() error, func() error, error) {
		return nothing, nothing, nil
	}
	r := open(t, "host")
	race := startRace(t, r)
	for _, test := range []struct {
		Case
		failure string
	}{
		{spoil(named(t, "dgemm/9x7x5"), func(c []float64) { c[31] += 1e-13 }), overBound},
		{spoil(named(t, "sgemm/400x400x8/batch=9"), func(c []float32) { c[len(c)-1] += 1e-3 }), overBound},
		{spoil(named(t, "sgemm/700x700x2"), func(c []float32) { c[123457] = float32(math.NaN()) }), notFinite},
		{spoil(named(t, "zfft/4096/batch=3"), func(x []complex128) { x[5000] += 1e-9 }), overBound},
		{spoil(named(t, "cfft/6x8"), func(x []complex64) { x[1], x[2] = x[2], x[1] }), overBound},
		{spoil(named(t, "cfft/16"), func(x []complex64) { x[3] = complex(0, float32(math.Inf(1))) }), notFinite},
		{idle, notFinite},
	} {
		for _, result := range []Result{r.Check(test.Case), race.Time(test.Case, func(string) {})} {
			assert.Contains(t, result.Failure, test.failure, test.Name)
			assert.Contains(t, NewTable(nil, result.Timing != nil).Rows(result), "FAILED: ", test.Name)
			_, err := json.Marshal(result)
			assert.NoError(t, err, test.Name)
		}
	}
}

func TestEveryRoutineAndFlagOnTheHost(t *testing.T) {
	r := open(t, "host")
	for _, name := range smallNames("lower", "right", "unit", "band=2 update batch=3 ratio views") {
		result := r.Check(named(t, name))
		assert.Empty(t, result.Failure+result.Skipped, name)
	}
}

func TestListsCoverEveryRoutine(t *testing.T) {
	r := open(t, "host")
	covered := func(cases []Case) (names []string) {
		for _, c := range cases {
			routine, _, _ := strings.Cut(c.Name, "/")
			names = append(names, routine)
		}
		return names
	}
	checked, large, onSlices := covered(r.CheckCases()), covered(r.AllTimeCases()), covered(r.UseCases())
	for _, routine := range typedRoutines() {
		assert.Contains(t, checked, routine.name)
		assert.Contains(t, large, routine.name)
		assert.Equal(t, routine.inGonum(), slices.Contains(onSlices, routine.name), routine.name)
	}
}

func TestCheckCasesForceEveryUsableVariant(t *testing.T) {
	r := open(t, devtest.Selector(t))
	forced := map[string]bool{}
	for _, c := range r.AllCheckCases() {
		assert.NoError(t, r.unable(c.problem), c.Name)
		routine, _, _ := strings.Cut(c.Name, "/")
		forced[routine+" "+c.problem.variant] = true
	}
	for _, want := range []string{"sgemm portable", "cgemm portable", "strsm portable", "sdot cpu", "cfft general", "cfft registers"} {
		assert.True(t, forced[want], want)
	}
	result := r.Check(named(t, "sgemm/9/variant=portable"))
	assert.Empty(t, result.Failure)
	assert.Equal(t, "portable", result.Variant)
	assert.Contains(t, r.Check(named(t, "sgemm/9/variant=mma")).Skipped, "no usable variant")
}

func TestUsualChecksForceTheDevicesOwnVariants(t *testing.T) {
	p := named(t, "dgemm/9").problem
	as := func(kind kernels.Kind, arch string) *Runner {
		return posing(t, func(target *kernels.Target) {
			target.Kind, target.Arch, target.MaxGroup, target.LocalMemory = kind, arch, 1024, 48<<10
		})
	}
	assert.Empty(t, as(kernels.CPU, "").tunedVariants(p))
	assert.Equal(t, []string{"mma", "portable", "residue"}, as(kernels.GPU, kernels.Hopper).tunedVariants(p))
}

func TestTimeCasesSuitTheDevice(t *testing.T) {
	for kind, want := range map[kernels.Kind][]string{
		kernels.GPU:  {"sgemm/4096", "dgemm/4096/variant=portable", "mul/4096", "cfft/256/batch=131072", "zfft/1000/batch=33554"},
		kernels.CPU:  {"sgemm/1024", "dgemm/2001", "mul/1024", "zfft/65536/batch=32"},
		kernels.Host: {"dgemm/1024", "zfft/1024/batch=1024"},
	} {
		var names []string
		for _, c := range posing(t, func(target *kernels.Target) { target.Kind, target.Unified = kind, false }).TimeCases() {
			assert.NoError(t, c.Timeable())
			names = append(names, c.Name)
		}
		assert.Subset(t, names, want)
	}
}

func TestCasesThatDoNotFitAreSkipped(t *testing.T) {
	r := posing(t, func(target *kernels.Target) { target.Float64, target.MaxAlloc = false, 1<<10 })
	assert.Contains(t, r.Check(named(t, "dgemm/4")).Skipped, "no float64")
	assert.Contains(t, r.Check(named(t, "sgemm/17")).Skipped, "out of device memory")
}

// posing returns a runner on the host that claims to be something else.
func posing(t *testing.T, pose func(*kernels.Target)) *Runner {
	return &Runner{options: []device.Option{device.Select("host")}, base: devtest.Open(t, device.Select("host"), devtest.Pose(pose))}
}
