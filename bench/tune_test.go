package bench

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/tune"
)

// nameReader is a bench that parses names and runs nothing. Every candidate seems faster, so that it reaches the
// checks, and fails to close, so that it is not kept. After one, the incumbent fails, which ends the class.
type nameReader struct {
	t         *testing.T
	target    kernels.Target
	candidate bool
	ending    map[string]bool // The cases that have been checked.
}

var errEnough = errors.New("enough")

func (r nameReader) Hardware() (kernels.Target, string) { return r.target, "" }

func (r nameReader) Open(tables tune.Tables) (tune.Rig, error) {
	r.candidate = len(tables) > 0
	return r, nil
}

func (r nameReader) Close() error { return errEnough }

func (r nameReader) Time(name string, _ tune.Where) (tune.Sample, error) {
	_, err := parse(name)
	require.NoError(r.t, err)
	switch {
	case r.candidate:
		return tune.Sample{Seconds: 1e-3, Offloaded: true}, nil
	case r.ending[name]:
		return tune.Sample{}, errEnough
	}
	return tune.Sample{Seconds: 2e-3}, nil
}

func (r nameReader) Check(name string) error {
	_, err := parse(name)
	require.NoError(r.t, err)
	r.ending[name] = true
	return nil
}

func TestTunersCasesExist(t *testing.T) {
	for _, target := range []kernels.Target{
		{Kind: kernels.CPU, ComputeUnits: 2, MaxGroup: 256, LocalMemory: 1 << 20, Float64: true},
		{Kind: kernels.GPU, ComputeUnits: 64, MaxGroup: 256, LocalMemory: 48 << 10, Float64: true},
	} {
		for _, family := range tune.Families() {
			opts := tune.Options{Path: filepath.Join(t.TempDir(), "tuning.json"), Budget: time.Hour, Families: []string{family}}
			outcomes, err := tune.Run(t.Context(), nameReader{t: t, target: target, ending: map[string]bool{}}, opts)
			require.ErrorIs(t, err, errEnough)
			for _, o := range outcomes {
				assert.NotEmpty(t, o.Refused, "%s did not reach its checks", o.Class)
			}
		}
	}
}

func TestTuningRigFollowsItsRows(t *testing.T) {
	t.Setenv("CLNUM_OFFLOAD", "never") // The tuner must not heed it.
	runner, err := Open(devtest.Selector(t), nil)
	require.NoError(t, err)
	defer runner.Close()
	slowHost := kernels.Params{"HOST_MFLOPS": 1, "UNIT_MFLOPS": 1000, "TILE": 8, "COPY_MBS": 1000}
	rig, err := runner.ForTuning().Open(tune.Tables{"offload": {{Variant: "gemm", Min: kernels.Bounds{M: 20}, Params: slowHost}}})
	require.NoError(t, err)
	defer rig.Close()
	require.NoError(t, rig.Check("sgemm/23x19x17/nt"))
	require.ErrorContains(t, rig.Check("sgemm/x"), "not a size")
	for _, c := range []struct {
		name      string
		where     tune.Where
		offloaded bool
	}{
		{"sgemm/20/use", tune.AsRouted, true}, {"sgemm/19/use", tune.AsRouted, false},
		{"sgemm/20/use", tune.OnHost, false}, {"sgemm/19/use", tune.OnDevice, true}, {"sgemm/20", tune.AsRouted, false},
	} {
		sample, err := rig.Time(c.name, c.where)
		require.NoError(t, err)
		assert.Equal(t, c.offloaded, sample.Offloaded, "%+v", c)
	}
}
