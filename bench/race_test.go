package bench

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/bench/internal/native"
	"github.com/clnum/clnum/bench/internal/peer"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
)

func startRace(t *testing.T, r *Runner, peers ...string) *Race {
	t.Helper()
	race, err := r.NewRace(Rules{Peers: peers, Time: time.Millisecond, PlanTime: time.Second})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, race.Close()) })
	for _, status := range race.Peers {
		if status.Absent != nil && (os.Getenv("CI") == "" || errors.Is(status.Absent, native.ErrHostOnly)) {
			t.Skipf("%s is absent: %v", status.Name, status.Absent)
		}
		require.NoError(t, status.Absent, "CI is set, and %s is absent", status.Name)
	}
	return race
}

// contest runs a case on the race's first rival alone, which spares clnum's own compiling.
func contest(race *Race, c Case) score { return race.score(race.rivals[0], c, newTrial(c.problem)) }

func requireAgreement(t *testing.T, race *Race, names ...string) {
	t.Helper()
	for _, name := range names {
		c := named(t, name)
		s := contest(race, c)
		require.Positive(t, s.seconds, "%s: %s", name, s.notes)
		assert.Less(t, float64(s.error), 10*c.problem.operands[0].typ.Roundoff(), name)
	}
}

var (
	products = []string{
		"sgemm/9x7x5", "dgemm/9x7x5/nt/update", "cgemm/9x7x5/tn/update", "zgemm/9x7x5/tt/update",
		"sgemm/9x7x5/batch=37", "zgemm/9x7x5/nt/batch=2/update",
	}
	spectra = []string{"cfft/12/batch=3", "zfft/4x6/batch=2/inverse"}
)

func TestPeersAgreeWithTheReference(t *testing.T) {
	for name, cases := range map[string][]string{
		"gonum": slices.Concat(products, spectra, []string{"zfft/12/batch=3", "mul/9x7x5"}), "OpenBLAS": products, "FFTW": spectra,
	} {
		t.Run(name, func(t *testing.T) { requireAgreement(t, startRace(t, open(t, "host"), name), cases...) })
	}
	// Each type and form is a program to compile, so these are few.
	for name, cases := range map[string][]string{"CLBlast": {"sgemm/9x7x5/nt/update", "cgemm/9x7x5/batch=2/update", "sdot/9", "sger/9x7"}, "clFFT": spectra} {
		t.Run(name, func(t *testing.T) {
			r := open(t, devtest.Selector(t))
			if name == "clFFT" && strings.Contains(r.Info().Platform, "Intel") {
				t.Skip("Intel's compiler refuses clFFT's kernels")
			}
			requireAgreement(t, startRace(t, r, name), cases...)
		})
	}
}

func TestCUDAPeersOnAFake(t *testing.T) {
	if _, err := native.Open("c", "6"); runtime.GOOS != "linux" || err != nil {
		t.Skip("it needs Linux, and a build that loads libraries")
	}
	if !devtest.IsChild() { // The loader reads its path when a process starts.
		_, err := devtest.Rerun(t, "LD_LIBRARY_PATH="+buildFakeCUDA(t))
		require.NoError(t, err)
		return
	}
	gpu := posing(t, func(target *kernels.Target) {
		target.Kind, target.Vendor, target.Name = kernels.GPU, kernels.NVIDIA, "Fake GPU"
	})
	raceOf := func(name string) *Race {
		race := startRace(t, gpu)
		i := slices.IndexFunc(peer.Loaders(), func(l peer.Loader) bool { return l.Name == name })
		library, err := peer.Loaders()[i].Load(peer.Settings{Device: gpu.base})
		require.NoError(t, err)
		race.admit(name, library.About, library)
		return race
	}
	cuBLAS, cuFFT := raceOf("cuBLAS"), raceOf("cuFFT")
	assert.Contains(t, cuBLAS.Peers[0].About, "13.12.11")
	assert.Equal(t, []string{"saxpby", "sgemmt"}, requireBLAS(t, cuBLAS, []string{
		"isamax/9", "sgeam/9x7/nt", "somatcopy/9x7", "somatcopy/9x7/t", "sgemmt/7x5/nt", "sgemmt/7x5/tn/lower/update", "strmm/9x7",
		"saxpby/9", "sgemmt/7x5",
	}))
	requireAgreement(t, cuBLAS, products...)
	assert.Equal(t, score{notes: []string{"failed: cufftPlanMany: status 1"}}, contest(cuFFT, named(t, "cfft/13")))
	requireAgreement(t, cuFFT, spectra...)
	for _, name := range []string{"img-gaussian/9x7x4x5", "img-resize/9x7x4x5x20/nearest"} {
		s := contest(raceOf("NPP"), named(t, name))
		require.Positive(t, s.seconds, "%s: %s", name, s.notes)
		assert.Less(t, s.error, Number(0.004), name)
	}

	startRace(t, gpu, "OpenBLAS") // It does the fake cuSOLVER's work.
	lacking := requireLAPACK(t, raceOf("cuSOLVER"), append(smallLAPACKNames("d"), "dposv/7/batch=3", "dgetrf/7/batch=3", "dgesvd/9x7/values"))
	assert.Equal(t, []string{"dgecon", "dgels", "dgetri", "dlange", "dlansy", "dlantr", "dpocon", "dtrcon", "dtrtri", "dtrtrs"}, lacking)
}

func buildFakeCUDA(t *testing.T) (dir string) {
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("it needs a C compiler")
	}
	dir = t.TempDir()
	const library = "libcudart.so.13"
	out, err := exec.CommandContext(t.Context(),
		"cc", "-shared", "-fPIC", "-o", filepath.Join(dir, library), "testdata/fakecuda.c", "testdata/fakecusolver.c", "testdata/fakenpp.c",
		"-lm", "-ldl").CombinedOutput()
	require.NoError(t, err, "%s", out)
	for _, name := range []string{"libcublas.so.13", "libcufft.so.12", "libcusolver.so.12", "libnppc.so.13", "libnppif.so.13", "libnppig.so.13"} {
		require.NoError(t, os.Symlink(library, filepath.Join(dir, name)))
	}
	return dir
}

func TestRefusalIsOnlyANote(t *testing.T) {
	race := startRace(t, open(t, devtest.Selector(t)), "clFFT", "gonum")
	result := race.Time(named(t, "cfft/17"), func(string) {})
	assert.Empty(t, result.Failure)
	assert.Equal(t, map[string]string{"clFFT": "failed: it does not support this shape"}, result.PeerNotes)
	assert.NotContains(t, result.Peers, "clFFT")
	assert.Contains(t, result.Peers, "gonum")
}

func TestWrongRivalGetsNoTime(t *testing.T) {
	c := named(t, "sgemm/8")
	c.problem.gonum = func(d data) func() { return func() { clear(d[2]) } }
	result := startRace(t, open(t, "host"), "gonum").Time(c, func(string) {})
	assert.Empty(t, result.Failure)
	assert.Empty(t, result.Peers)
	assert.Contains(t, result.PeerNotes["gonum"], "its result is wrong")
}

func TestBudget(t *testing.T) {
	race := startRace(t, open(t, "host"), "FFTW")
	race.rules.Budget, race.rivals[0].spent = time.Second, time.Minute
	assert.Equal(t, score{notes: []string{"left out: it has spent its budget"}}, contest(race, list(nil, "zfft/8")[0]))
	assert.Positive(t, contest(race, list([]string{"FFTW"}, "zfft/8")[0]).seconds)
}

func TestGonumIsTimedOnPartOfLongWork(t *testing.T) {
	for name, want := range map[string]spec{
		"zgemm/1000":             {sizes: []int{250, 1000, 1000}, batch: 1},
		"zgemm/100/batch=1000":   {sizes: []int{100, 100, 100}, batch: 250},
		"zfft/1009/batch=100000": {sizes: []int{1009}, batch: 263},
	} {
		lighter := named(t, name).problem.lighter
		assert.Equal(t, want, spec{sizes: lighter.sizes, batch: lighter.batch}, name)
	}
	assert.Nil(t, named(t, "mul/16384").problem.lighter)

	c := named(t, "zfft/8/batch=100")
	c.problem.lighter = new(c.problem.spec)
	c.problem.lighter.batch = 25
	assert.Equal(t, []string{"scaled up from 25% of the work"}, contest(startRace(t, open(t, "host"), "gonum"), c).notes)
}

func TestRoundWaits(t *testing.T) {
	var log string
	note := func(letter string, err error) func() error {
		return func() error {
			log += letter
			return err
		}
	}
	_, err := timer{call: note("c", nil), wait: note("w", nil)}.round(3)
	require.NoError(t, err)
	assert.Equal(t, "cccw", log)
	log = ""
	_, err = timer{note("c", nil), note("w", nil), &renewal{restore: note("r", nil), lifespan: 3}}.round(5)
	require.NoError(t, err)
	assert.Equal(t, "cccwrwccw", log)
	_, err = timer{call: note("c", nil), wait: note("w", assert.AnError)}.seconds(time.Second)
	assert.ErrorIs(t, err, assert.AnError)
}

func TestEnqueueCountsAllocations(t *testing.T) {
	var kept [2]*[64]byte
	cost, err := direct(func() { kept[0], kept[1] = new([64]byte), new([64]byte) }).enqueue(1e-6, time.Second)
	require.NoError(t, err)
	assert.InDelta(t, 2, cost.Allocations, 0.5)
}

func TestEnqueueMakesFewLongCalls(t *testing.T) {
	for seconds, want := range map[float64]int{1e-6: 5 * 24, 0.5: 6, 2: 2} {
		var calls int
		_, err := direct(func() { calls++ }).enqueue(seconds, time.Second)
		require.NoError(t, err)
		assert.Equal(t, want, calls, seconds)
	}
}

func TestSummary(t *testing.T) {
	timed := func(name string, seconds, rival, rate float64, cost *Enqueue) Result {
		return Result{Case: name, Timing: &Timing{
			Seconds: seconds, Rate: rate, Unit: bandwidthUnit, Enqueue: cost, Peers: map[string]float64{"cuBLAS": rival},
		}}
	}
	assert.Equal(t, `
Against cuBLAS in 3 cases, the geometric mean speed-up is 1.00×, and the lowest are:
  sdot/9                       0.500×, 2.00 ms against 1.00 ms, 25% of the copy rate
  saxpy/9                      4.00×, 1.00 ms against 4.00 ms, 90% of the copy rate

The slowest to queue are:
  saxpy/9                      7.00 µs, 0 allocations
  sdot/9                       5.00 µs, 3 allocations

The most allocations are made by:
  sdot/9                       5.00 µs, 3 allocations`, Summary([]Result{
		timed("copy/9", 1e-3, 0, 100, nil), timed("saxpy/9", 1e-3, 4e-3, 90, &Enqueue{7e-6, 0}),
		timed("sdot/9", 2e-3, 1e-3, 25, &Enqueue{5e-6, 3}), timed("sdot/1/use", 20e-9, 10e-9, 1, nil), {Case: "skipped"},
	}))
	assert.Equal(t, "\nAgainst cuBLAS in 1 cases, the geometric mean speed-up is 0.500×.", Summary([]Result{timed("sdot/1/use", 20e-9, 10e-9, 1, nil)}))
}
