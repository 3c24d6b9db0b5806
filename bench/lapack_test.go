package bench

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/kernels"
)

// smallLAPACKNames returns each routine tall and plain, wide with every flag, and in a batch.
func smallLAPACKNames(letter string) (names []string) {
	for _, r := range lapackTable {
		names = append(names, letter+r.awkward(9, 7, 3), letter+r.awkward(5, 8, 2, "lower", "unit", "t", "inf", fullOption),
			letter+r.awkward(6, 6, 2, "batch=3", "frobenius", valuesOption))
	}
	return names
}

func smallMatNames() (names []string) {
	for _, r := range matTable {
		names = append(names, r.awkward(9, 7, 3), r.awkward(5, 8, 2, fullOption), r.awkward(1, 1, 1, valuesOption))
	}
	return names
}

// requireLAPACK requires a right answer to each case that the rival takes, and returns the routines of which it took none.
func requireLAPACK(t *testing.T, race *Race, names []string) (lacking []string) {
	took := map[string]bool{}
	for _, name := range names {
		routine, _, _ := strings.Cut(name, "/")
		s := contest(race, named(t, name))
		if took[routine] = took[routine] || s.seconds > 0; !slices.Equal(s.notes, []string{lacksRoutine}) {
			assert.Empty(t, s.notes, name)
		}
	}
	maps.DeleteFunc(took, func(_ string, some bool) bool { return some })
	return slices.Sorted(maps.Keys(took))
}

// The judges and the peers are written apart, so their agreement checks both.
func TestLAPACKPeersPassTheJudges(t *testing.T) {
	for peer, names := range map[string][]string{
		"gonum":    slices.Concat(smallLAPACKNames("d"), smallMatNames()),
		"OpenBLAS": slices.Concat(smallLAPACKNames("d"), smallLAPACKNames("s")),
	} {
		t.Run(peer, func(t *testing.T) { assert.Empty(t, requireLAPACK(t, startRace(t, open(t, "host"), peer), names)) })
	}
}

func TestLAPACKCasesPassWhenCheckedAndWhenTimed(t *testing.T) {
	r := open(t, "host")
	race := startRace(t, r)
	for _, name := range slices.Concat(smallLAPACKNames("s"), smallLAPACKNames("d")) {
		result := r.Check(named(t, name+"/views"))
		assert.Empty(t, result.Failure+result.Skipped, name)
	}
	for _, name := range append(smallMatNames(), "sgesv/7x2", "dgesv/7x2/use", "dsyev/7/use", "dlange/7/use", "sgecon/7") {
		result := race.Time(named(t, name), func(string) {})
		assert.Empty(t, result.Failure+result.Skipped, name)
	}
}

func TestEachOutputOfLAPACKIsJudged(t *testing.T) {
	r := open(t, "host")
	for _, name := range slices.Concat(smallLAPACKNames("d"), smallMatNames()) {
		c := named(t, name)
		result, trial := r.run(c, 0)
		require.Empty(t, result.Failure, name)
		outputs := data{trial.result}
		for _, i := range c.problem.byproducts {
			if c.problem.operands[i].typ == kernels.Float64 {
				outputs = append(outputs, trial.operands[i])
			}
		}
		for i, output := range outputs {
			right := slices.Clone(output)
			affine(kernels.Float64, output, 1, 1e-9)
			assert.Error(t, trial.assess(trial.operands, trial.result).err(), "%s, output %d", name, i)
			copy(output, right)
		}
	}

	result, trial := r.run(named(t, "dgetrf/9"), 0)
	require.Empty(t, result.Failure)
	pivots := values[int32](trial.operands[0])
	pivots[0] = (pivots[0] + 1) % 9
	assert.ErrorContains(t, trial.assess(trial.operands, trial.result).err(), "exceeds the bound")
	pivots[0] = 9
	assert.ErrorIs(t, trial.assess(trial.operands, trial.result).err(), errWrongIndex)
}

func TestLAPACKCasesSuitTheDevice(t *testing.T) {
	for kind, want := range map[kernels.Kind][]string{
		kernels.GPU: {
			"dgetrf/4096", "dgeqrf/4096", "dgetrf/8192", "dgeqrf/8192", "dpotrf/8192", "sgetrf/16384", "spotrf/16384",
			"solve/4096", "inverse/4096", "cholesky/4096", "qr/4096", "eigensym/2048", "svd/2048",
		},
		kernels.CPU: {"solve/1536", "inverse/1536", "cholesky/1536", "qr/1536", "eigensym/1024", "svd/1024"},
	} {
		r := posing(t, func(target *kernels.Target) { target.Kind, target.Unified = kind, false })
		assert.Subset(t, namesOf(r.LAPACKCases()), want)
	}
	assert.Equal(t, []int{3107}, named(t, "dgetrf/8192").problem.lighter.sizes)
	assert.Nil(t, named(t, "solve/8192").problem.lighter)
}

func TestBadLAPACKNames(t *testing.T) {
	for name, want := range map[string]string{
		"dpotrf/8x8":         "its size is N",
		"dgels/8x8":          "N or MxNxK",
		"dorgqr/4x8":         "needs M ≥ N",
		"lq/8x4":             "needs M ≤ N",
		"sgetrf/8/use":       "not among its options",
		"dgetrf/8/use/views": "no views",
	} {
		_, err := NewCase(name)
		assert.ErrorContains(t, err, want, name)
	}
}
