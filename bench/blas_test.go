package bench

import (
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// smallNames returns each routine and type with each transpose, and with every combination of those groups of
// options that it takes.
func smallNames(options ...string) (names []string) {
	for _, r := range typedRoutines() {
		for _, transpose := range append(r.transposes(), "") {
			for chosen := range 1 << len(options) {
				some := []string{transpose}
				for i, option := range options {
					if chosen>>i&1 != 0 {
						some = append(some, strings.Fields(option)...)
					}
				}
				names = append(names, r.awkward([3]int{9, 7, 5}, some...))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

var everyFlag = []string{"lower", "right", "unit", "band=2 update batch=3 ratio"}

// requireBLAS holds a rival to the judge on each case that it has, and returns the routines that it lacks.
func requireBLAS(t *testing.T, race *Race, names []string) (lacks []string) {
	t.Helper()
	race.rules.Time = 1
	for _, name := range names {
		c := named(t, name)
		s := contest(race, c)
		if routine, _, _ := strings.Cut(name, "/"); slices.Equal(s.notes, []string{lacksRoutine}) {
			lacks = append(lacks, routine)
		} else if assert.Positive(t, s.seconds, "%s: %s", name, s.notes) {
			assert.Empty(t, s.notes, name)
		}
	}
	return slices.Compact(lacks)
}

func TestGonumPassesTheJudge(t *testing.T) {
	names := slices.DeleteFunc(smallNames(everyFlag...), func(name string) bool { return named(t, name).problem.gonum == nil })
	assert.Empty(t, requireBLAS(t, startRace(t, open(t, "host"), "gonum"), append(names, "dgbmv/5x9/band=0x3/t", "zgbmv/9x4/band=2x1")))
	assert.Len(t, gonumMethods(), 142-5, "all but rotg, rotmg and sdsdot")
	for name := range gonumMethods() {
		assert.Contains(t, routines, name)
	}
}

func TestOpenBLASPassesTheJudge(t *testing.T) {
	race := startRace(t, open(t, "host"), "OpenBLAS")
	lacks := requireBLAS(t, race, append(smallNames(everyFlag...), "dgbmv/5x9/band=0x3/t", "zgbmv/9x4/band=2x1"))
	assert.Contains(t, lacks, "sdgmm")
	for _, name := range lacks {
		assert.NotContains(t, gonumMethods(), name)
	}
}

// judged returns the verdict on gonum's result, after a change to it.
func judged(t *testing.T, name string, change func(result []complex128)) error {
	trial := newTrial(named(t, name).problem)
	_, err := goTimer(trial.problem, trial.gonum, trial.operands, trial.result).round(1)
	require.NoError(t, err)
	change(values[complex128](trial.result))
	return trial.assess(trial.operands, trial.result).err()
}

func TestJudgeSeesEveryElement(t *testing.T) {
	for _, name := range []string{
		"zcopy/3", "zswap/3", "zaxpy/3", "zdotc/3/batch=2", "zgemv/3x2/c", "zhpmv/3/lower", "ztbsv/3/band=1/unit", "zher2/3",
		"zhpr/3/batch=2", "zherk/3x2/lower", "zsyr2k/3x2/update", "zhemm/3x2/right", "ztrmm/3x2", "ztrsm/3x2/c/right",
	} {
		var size int
		require.NoError(t, judged(t, name, func(z []complex128) { size = len(z) }), name)
		for i := range size {
			for _, change := range []complex128{1e-12, 1e-12i, cmplx.NaN()} {
				assert.Error(t, judged(t, name, func(z []complex128) { z[i] += change }), "%s: element %d", name, i)
			}
		}
	}
}

func TestJudgeOfLargeResults(t *testing.T) {
	const n = 600
	err := judged(t, "zsyrk/600x2", func(z []complex128) { z[317*n+316] = 0 })
	assert.ErrorIs(t, err, errOtherTriangle)
	err = judged(t, "zsyr2k/600x20/update", func(z []complex128) {
		for i := 200; i < 216; i++ {
			clear(z[i*n+400:][:16])
		}
	})
	assert.ErrorContains(t, err, "exceeds the bound")
}

func TestJudgeOfReductions(t *testing.T) {
	for _, name := range []string{"sdot/1000000", "snrm2/1000000", "sasum/1000000", "isamax/1000000"} {
		trial := newTrial(named(t, name).problem)
		short := named(t, strings.Replace(name, "1000000", "700000", 1)).problem
		_, err := goTimer(short, short.gonum, trial.operands, trial.result).round(1)
		require.NoError(t, err)
		assert.Error(t, trial.assess(trial.operands, trial.result).err(), name)
	}
}

func TestRepeatedCallsKeepTheDataInRange(t *testing.T) {
	for _, name := range []string{
		"sscal/9", "cscal/9", "srot/9", "srotm/9", "saxpy/9", "cher2/9", "sgemv/9/update", "strmv/1", "strmv/60/unit", "ctpsv/60",
		"ctbmv/200/band=1/unit", "ctbsv/200/band=1/unit", "strmm/30x3", "ctrsm/30x3/update/lower",
	} {
		trial := newTrial(named(t, name).problem)
		repeat, typ := goTimer(trial.problem, trial.gonum, trial.operands, trial.result), trial.problem.operands[trial.last()].typ
		_, err := repeat.round(4096)
		require.NoError(t, err)
		for i := range len(trial.result) / typ.Size() {
			require.Less(t, math.Abs(math.Log2(cmplx.Abs(load(typ, trial.result, i)))), 64.0, name)
		}
	}
}

func TestWork(t *testing.T) {
	for name, want := range map[string]float64{
		"copy/10": 80, "daxpy/10": 240, "sswap/10": 160, "ddot/10/batch=2": 2 * 168, "sgemv/3x5": 4 * 23, "sgemv/3x5/update": 4 * 26,
		"sgbmv/6x3/band=1x0": 4 * (6 + 9), "ssbmv/5/band=1": 4 * 19, "sspr/4": 4 * 24, "strsv/4": 4 * 18, "stpttr/4": 4 * 20,
		"cgemm/2x3x4": 192, "ssyrk/3x4": 48, "ssyr2k/3x4": 96, "ssymm/2x3/right": 36, "strsm/2x3": 12,
	} {
		assert.Equal(t, want, named(t, name).problem.work, name)
	}
}
