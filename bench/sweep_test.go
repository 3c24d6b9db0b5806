package bench

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/kernels"
)

func namesOf(cases []Case) (names []string) {
	for _, c := range cases {
		names = append(names, c.Name)
	}
	return names
}

func TestSweepDependsOnSeedAndKindOfDevice(t *testing.T) {
	gpu := func(name, vendor string) *Runner {
		return posing(t, func(target *kernels.Target) {
			target.Kind, target.Unified, target.Name, target.Vendor = kernels.GPU, false, name, vendor
		})
	}
	cases := gpu("one", kernels.NVIDIA).SweepCases(7)
	assert.Equal(t, []string{"cuBLAS"}, cases[0].rivals)
	assert.Equal(t, namesOf(cases), namesOf(gpu("other", "another vendor").SweepCases(7)))
	assert.NotEqual(t, namesOf(cases), namesOf(gpu("one", kernels.NVIDIA).SweepCases(8)))
	assert.NotEqual(t, namesOf(cases), namesOf(open(t, "host").SweepCases(7)))
}

func TestEverySeedFillsEveryFamily(t *testing.T) {
	for _, kind := range []kernels.Kind{kernels.GPU, kernels.CPU, kernels.Host} {
		r := posing(t, func(target *kernels.Target) { target.Kind, target.Unified, target.ComputeUnits = kind, false, 16 })
		for seed := range uint64(5) {
			counts, seen := map[family]int{}, map[string]bool{}
			for _, c := range r.SweepCases(seed) {
				require.NoError(t, c.Timeable())
				require.True(t, scaleOf(r.target()).affords(c.problem), c.Name)
				require.False(t, seen[c.Name], c.Name)
				seen[c.Name] = true
				counts[familyOf(named(t, c.Name).problem)]++
			}
			assert.Equal(t, map[family]int{singleBLAS: 60, doubleBLAS: 60, halfBLAS: 7, anyFFT: 45, onGoSlices: 24}, counts)
		}
	}
}

func TestNamedOnlyFallsBackToAllPeers(t *testing.T) {
	gonum, other := &rival{name: gonumName}, &rival{name: "FFTW"}
	race := Race{rivals: []*rival{gonum, other}}
	assert.Equal(t, race.rivals, race.entrants(Case{rivals: []string{"FFTW"}}))
	race.rules.NamedOnly = true
	assert.Equal(t, []*rival{other}, race.entrants(Case{rivals: []string{"FFTW"}}))
	assert.Equal(t, race.rivals, race.entrants(Case{rivals: []string{"cuFFT"}}))
}

type peerTimes = map[string]float64

func raced(name string, seconds float64, peers peerTimes) Result {
	return Result{Case: name, Device: "R&D <GPU>", Timing: &Timing{Seconds: seconds, Peers: peers}}
}

func TestFamilySummary(t *testing.T) {
	wrong := raced("sgemm/7", 1, peerTimes{"cuBLAS": 1000})
	wrong.Failure = "over the bound"
	assert.Equal(t, `
Geometric mean speed-up   over         cases  mean    lowest  beyond 1.00 ms  mean
BLAS in single precision  cuBLAS       2      2.00×   0.500×  1               8.00×
FFT                       cuFFT        1      4.00×   4.00×   0               -
calls on slices           the fastest  1      0.500×  0.500×  1               0.500×
                          gonum        1      3.00×   3.00×   1               3.00×
                          OpenBLAS     1      0.500×  0.500×  1               0.500×
all on device arrays      the fastest  3      2.52×   0.500×  1               8.00×
                          cuBLAS       2      2.00×   0.500×  1               8.00×
                          cuFFT        1      4.00×   4.00×   0               -

The worst of BLAS in single precision:
  cdotu/9                      0.500×, 20.0 µs against 10.0 µs for cuBLAS
  sgemm/9                      8.00×, 2.00 ms against 16.0 ms for cuBLAS

The worst of FFT:
  zfft/9                       4.00×, 10.0 µs against 40.0 µs for cuFFT

The worst of calls on slices:
  mul/9                        0.500×, 2.00 s against 1.00 s for OpenBLAS

The worst on device arrays beyond 1.00 ms:
  sgemm/9                      8.00×, 2.00 ms against 16.0 ms for cuBLAS`, FamilySummary([]Result{
		raced("sgemm/9", 2e-3, peerTimes{"cuBLAS": 16e-3}), raced("cdotu/9", 2e-5, peerTimes{"cuBLAS": 1e-5}),
		raced("zfft/9", 1e-5, peerTimes{"cuFFT": 4e-5}), raced("mul/9", 2, peerTimes{gonumName: 6, "OpenBLAS": 1}),
		raced("sdct/9", 1, nil), wrong, {Case: "dgemm/9", Skipped: "no float64"},
	}))
	assert.Contains(t, FamilySummary([]Result{raced("sdct/9", 1, nil)}), "No peer ran")
}
