package tune

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/kernels/tunefile"
)

func TestSearchFindsTheBestRowAndResumes(t *testing.T) {
	f := newFake(t, processor, bowl(kernels.Params{"SIDE": 32, "NV": 4}))
	got := f.run(f.options("trsm"))[0]
	assert.True(t, got.Finished)
	assert.Equal(t, "NV=4 SIDE=32", got.Change)
	assert.InDelta(t, 1.2*1.2*1.2, got.Gain, 1e-9)
	rows := f.saved()["trsm"]
	require.Len(t, rows, 1)
	assert.Equal(t, kernels.Match{Device: "processor"}, rows[0].Match)

	again := f.run(f.options("trsm"))[0]
	assert.Empty(t, again.Change)
	assert.Equal(t, rows, f.saved()["trsm"])
}

func TestRelatedParametersMoveTogether(t *testing.T) {
	f := newFake(t, card, bowl(kernels.Params{"SIDE": 128}))
	f.target.LocalMemory = 1 << 20
	assert.Equal(t, "ITEMS=512 SIDE=128", f.run(f.options("trsv"))[0].Change)
}

// A patch of registers is often worse for either change alone.
func TestTwoParametersMoveAtOnce(t *testing.T) {
	f := newFake(t, processor, func(_ string, p kernels.Params) float64 {
		if p["SIDE"] == 64 && p["NV"] == 4 {
			return 0.5
		}
		return 1
	})
	assert.Equal(t, "NV=4 SIDE=64", f.run(f.options("trsm"))[0].Change)
}

func TestEachClassHasItsOwnRow(t *testing.T) {
	f := newFake(t, processor, nil)
	f.time = func(name string, _ Where, p kernels.Params) (Sample, error) {
		depth := map[string]int{"large": 1024, "tall": 64}[f.classOf(name).name]
		if depth == 0 {
			depth = 256
		}
		return Sample{Seconds: bowl(kernels.Params{"KC": depth})(name, p)}, nil
	}
	opts := f.options("gemm")
	opts.Budget = 20 * time.Second
	f.run(opts)
	depths := map[kernels.Shape]int{{M: 5000, N: 5000, K: 5000, Batch: 1}: 1024, {M: 5000, N: 50, K: 500, Batch: 1}: 64}
	rows := f.saved()["gemm"]
	require.Len(t, rows, 2)
	for shape, depth := range depths {
		assert.Equal(t, depth, rows[slices.IndexFunc(rows, func(c kernels.Choice) bool { return c.Covers(shape) })].Params["KC"])
	}
}

func TestWrongCandidateIsRefused(t *testing.T) {
	for _, wrongOn := range []string{"strsm/768", "strsm/67x45/lower/unit/batch=3/update/views"} {
		f := newFake(t, processor, bowl(kernels.Params{"NV": 8}))
		f.check = func(name string, row kernels.Choice) error {
			if name == wrongOn && row.Params["NV"] > 4 {
				return errors.New("too large an error")
			}
			return nil
		}
		got := f.run(f.options("trsm"))[0]
		assert.Equal(t, "NV=4", got.Change)
		require.NotEmpty(t, got.Refused)
		assert.EqualError(t, got.Refused[0], "NV=8: "+wrongOn+": too large an error")
	}
}

func TestRaggedShapesMeetTheCandidateWhateverItsBounds(t *testing.T) {
	f := newFake(t, processor, bowl(kernels.Params{"KC": 512}))
	f.check = func(name string, row kernels.Choice) error {
		if name == "sgemm/1x1x1" && row.Params["KC"] != 256 {
			return errors.New("wrong")
		}
		return nil
	}
	opts := f.options("gemm")
	opts.Budget = 5 * time.Second
	assert.NotEmpty(t, f.run(opts)[0].Refused)
	assert.NoFileExists(t, f.path)
}

func TestLuckIsNotKept(t *testing.T) {
	random, timings := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for name, seconds := range map[string]func(string, kernels.Params) float64{
		"noise": func(string, kernels.Params) float64 { return 1 + random.Float64()/20 },
		"fast only at first": func(name string, p kernels.Params) float64 {
			key := fmt.Sprint(name, p)
			if timings[key]++; timings[key] == 1 {
				return 0.5
			}
			return 1
		},
		"fast only in one rematch": func(name string, p kernels.Params) float64 {
			key := fmt.Sprint(p, name)
			if timings[key]++; timings[key] <= 1+rounds && p["NV"] != 2 {
				return 0.5
			}
			return 1
		},
		"at the cost of one case": func(name string, p kernels.Params) float64 {
			switch {
			case p["NV"] == 2:
				return 1
			case name == "strsm/32/batch=768":
				return 1.15
			}
			return 0.5
		},
	} {
		f := newFake(t, processor, seconds)
		assert.Empty(t, f.run(f.options("trsm"))[0].Change, name)
		assert.NoFileExists(t, f.path, name)
	}
}

func TestFailures(t *testing.T) {
	f := newFake(t, processor, nil)
	f.time = func(name string, _ Where, p kernels.Params) (Sample, error) {
		if strings.Contains(name, "trsv") || p["NV"] == 4 {
			return Sample{}, errors.New("no memory")
		}
		return Sample{Seconds: 1}, nil
	}
	outcomes := f.run(f.options("trsm", "trsv"))
	assert.ErrorContains(t, outcomeOf(t, outcomes, "trsv float32").Failure, "no memory")
	trsm := outcomeOf(t, outcomes, "trsm float32")
	assert.True(t, trsm.Finished)
	assert.NotEmpty(t, trsm.Refused)
}

func TestInterruptionKeepsWhatWasFound(t *testing.T) {
	f := newFake(t, processor, bowl(kernels.Params{"SIDE": 8}))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	opts := f.options("trsm")
	opts.Progress = func(e Event) {
		if strings.HasSuffix(e.Verdict, "kept") {
			assert.Equal(t, 64, f.saved()["trsm"][0].Params["SIDE"])
			interrupt()
		}
	}
	outcomes, err := Run(ctx, f, opts)
	require.NoError(t, err)
	assert.Equal(t, "SIDE=64", outcomes[0].Change)
	assert.InDelta(t, 1.2, outcomes[0].Gain, 1e-9)
	assert.Zero(t, f.open)
	left, err := filepath.Glob(f.path + "*")
	require.NoError(t, err)
	assert.Equal(t, []string{f.path, f.path + ".lock"}, left)
}

func TestBudgetGoesFirstToWhatMattersMost(t *testing.T) {
	f := newFake(t, processor, bowl(nil))
	opts := f.options()
	opts.Budget, opts.Types = time.Second, nil
	outcomes := f.run(opts)
	assert.Equal(t, time.Second, f.clock.Sub(time.Time{}))
	assert.Greater(t, outcomeOf(t, outcomes, "gemm float64 large").Tried, 3)
	assert.Zero(t, outcomeOf(t, outcomes, "trsv complex64").Tried)
}

func TestThresholdsFollowMeasuredRates(t *testing.T) {
	f := newFake(t, processor, nil)
	f.time = func(_ string, where Where, p kernels.Params) (Sample, error) {
		// The device is the faster, and only a row with the true cost of a call sends work there.
		if where == OnDevice || where == AsRouted && p["CALL_US"] == 50 {
			return Sample{Seconds: 50e-6, Offloaded: true}, nil
		}
		return Sample{Seconds: 100e-6}, nil
	}
	got := f.run(f.options("offload"))[0]
	assert.InDelta(t, 2, got.Gain, 1e-9)
	p := f.saved()["offload"][0].Params
	assert.Equal(t, 41943, p["HOST_MFLOPS"]) // 2·64·64·512 operations in 100 µs.
	assert.Equal(t, 32, p["TILE"])
}

func TestEachRouteOfLAPACKKeepsARowOfItsOwn(t *testing.T) {
	f := newFake(t, processor, nil)
	f.time = func(_ string, where Where, p kernels.Params) (Sample, error) {
		if where == OnDevice || where == AsRouted && p["CALL_US"] == 7 {
			return Sample{Seconds: 7e-6, Offloaded: true}, nil
		}
		return Sample{Seconds: 100e-6}, nil
	}
	opts := f.options("offload")
	opts.Types = []kernels.Type{kernels.Float64}
	f.run(opts)
	rates := map[string]int{}
	for _, row := range f.saved()["offload"] {
		rates[row.Variant] = row.Params["HOST_MFLOPS"]
	}
	assert.Len(t, rates, len(kernels.Offload.Variants))
	assert.Equal(t, 23593, rates[kernels.OffloadCholesky]) // 192³/3 operations in 100 µs.
}

// Whatever wins, the library takes the file, and no shape has two rows of one run.
func TestEveryClassWritesRowsThatLoad(t *testing.T) {
	for _, target := range []kernels.Target{processor, card} {
		f := newFake(t, target, nil)
		run := &tuner{Options: f.options(), bench: f}
		run.Types = nil
		require.NoError(t, run.prepare())
		for _, s := range run.searches {
			for _, other := range run.searches {
				for _, c := range other.cases {
					row := s.row(target, kernels.Choice{})
					if other.family == s.family && other.typ == s.typ && other.variant == s.variant {
						assert.Equal(t, other == s, row.Covers(c.shape), "%s and %s", s.Class, c.name)
					}
				}
			}
		}
		for _, s := range run.searches {
			require.NoError(t, run.begin(s))
			require.NoError(t, s.family.Check(target, s.typ, s.best.Variant, s.best.Params))
			if s.measure == nil {
				candidate, err := run.next(t.Context(), s)
				require.NoError(t, err)
				require.False(t, s.Finished, s.Class)
				s.best = s.row(target, candidate)
			}
			if !s.typ.IsDouble() || s.measure != nil {
				require.NoError(t, run.store.put(s.family, s.best))
			}
		}
		assert.Len(t, f.saved(), len(Families()))
	}
}

func TestClassKeepsWithinTheShippedRow(t *testing.T) {
	c := class{
		min: kernels.Bounds{M: 96}, max: kernels.Bounds{N: 95, K: 500},
		cases: []timed{{"a", kernels.Shape{M: 100, N: 50, K: 300}}, {"b", kernels.Shape{M: 100, N: 9, K: 300}}},
	}
	c.narrow(kernels.Choice{Min: kernels.Bounds{M: 33, N: 33}, Max: kernels.Bounds{M: 999, K: 400}})
	assert.Equal(t, kernels.Bounds{M: 96, N: 33}, c.min)
	assert.Equal(t, kernels.Bounds{M: 999, N: 95, K: 400}, c.max)
	assert.Len(t, c.cases, 1)
}

func TestTunedRowsHideNoVariantThatWasNotTimed(t *testing.T) {
	f := newFake(t, card, nil)
	run := &tuner{Options: f.options("gemm"), bench: f}
	run.Types = nil
	require.NoError(t, run.prepare())
	own := map[kernels.Type][]kernels.Choice{}
	for _, s := range run.searches {
		require.NoError(t, run.begin(s))
		require.True(t, s.first.Covers(s.cases[0].shape), s.Class)
		own[s.typ] = append(own[s.typ], s.first)
	}
	for _, c := range []struct {
		typ     kernels.Type
		shape   kernels.Shape
		variant string
	}{
		{kernels.Float64, kernels.Shape{M: 8192, N: 8192, K: 8192, Batch: 1}, kernels.GemmResidue},
		{kernels.Complex128, kernels.Shape{M: 6144, N: 6144, K: 6144, Batch: 1}, kernels.GemmResidue},
		{kernels.Complex64, kernels.Shape{M: 100_000, N: 90, K: 4096, Batch: 1}, kernels.GemmSplit},
	} {
		rows, err := kernels.Gemm.Choices(card, c.typ, own[c.typ], "")
		require.NoError(t, err)
		assert.Equal(t, c.variant, rows[slices.IndexFunc(rows, func(row kernels.Choice) bool { return row.Covers(c.shape) })].Variant, c)
	}
}

func TestRewritingLosesNothing(t *testing.T) {
	const golden = "../kernels/tunefile/testdata/version1.json"
	file, err := tunefile.Read(golden)
	require.NoError(t, err)
	want, err := os.ReadFile(golden)
	require.NoError(t, err)
	got, err := format(file)
	require.NoError(t, err)
	assert.Equal(t, strings.ReplaceAll(string(want), "\r", ""), string(got))

	f := newFake(t, processor, bowl(kernels.Params{"NV": 4}))
	const bad = `{"variant": "typo", "params": {"A": "x, y"}}`
	require.NoError(t, os.MkdirAll(filepath.Dir(f.path), 0o700))
	require.NoError(t, os.WriteFile(f.path, []byte(`{"version": 1, "devices": [{"name": "card"},
		{"name": "processor", "tables": {"trsm": [`+bad+`]}}]}`), 0o600))
	f.run(f.options("trsm"))
	got, err = os.ReadFile(f.path)
	require.NoError(t, err)
	for _, part := range []string{`"name": "card"`, bad, `"NV": 4`} {
		assert.Contains(t, string(got), part)
	}
}

func TestTunersAtOnceLoseNoRow(t *testing.T) {
	const tuners, rows = 4, 3
	path := filepath.Join(t.TempDir(), "tuning.json")
	var group sync.WaitGroup
	for i := range tuners {
		group.Go(func() {
			s := store{path: path, target: kernels.Target{Name: fmt.Sprint("card ", i)}}
			for j := range rows {
				assert.NoError(t, s.put(kernels.Gemm, kernels.Choice{Variant: kernels.GemmPortable, Min: kernels.Bounds{M: float64(j)}}))
			}
		})
	}
	group.Wait()
	file, err := tunefile.Read(path)
	require.NoError(t, err)
	assert.Equal(t, tuners*rows, len(file.Unchecked(kernels.Gemm)))
}

func TestRefusalsComeBeforeAnyTiming(t *testing.T) {
	f := newFake(t, processor, nil)
	damaged := filepath.Join(t.TempDir(), "tuning.json")
	require.NoError(t, os.WriteFile(damaged, []byte("{"), 0o600))
	for cause, change := range map[string]func(*Options){
		"mend or remove the file":   func(o *Options) { o.Path = damaged },
		"tuning.json":               func(o *Options) { o.Path = filepath.Join(damaged, "tuning.json") },
		"set CLNUM_CACHE":           func(o *Options) { o.Path = "" },
		"none of those families in": func(o *Options) { o.Families = []string{"fft"} },
	} {
		opts := f.options()
		change(&opts)
		_, err := Run(t.Context(), f, opts)
		assert.ErrorContains(t, err, cause)
	}
	text, err := os.ReadFile(damaged)
	require.NoError(t, err)
	assert.Equal(t, "{", string(text))
}
