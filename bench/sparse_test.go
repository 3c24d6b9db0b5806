package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/bench/internal/native"
	"github.com/clnum/clnum/bench/internal/peer"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
)

func requireTimed(t *testing.T, race *Race, names ...string) {
	t.Helper()
	for _, name := range names {
		s := contest(race, named(t, name))
		require.Positive(t, s.seconds, "%s: %s", name, s.notes)
		require.Empty(t, s.notes, name)
	}
}

func TestRandomAndSparseCasesPassOnTheHostAndInPlainGo(t *testing.T) {
	r := open(t, "host")
	race := startRace(t, r, plainName)
	for _, name := range slices.Concat(randomKit.checks, sparseKit.checks, []string{"snormal/1", "dcsrmv/1", "scsrmv/2/powerlaw", "zbicgstab/5"}) {
		result := r.Check(named(t, name))
		require.Empty(t, result.Failure+result.Skipped, name)
		if named(t, name).problem.plain != nil {
			requireTimed(t, race, name)
		}
	}
}

func TestWrongRandomAndSparseResultsFail(t *testing.T) {
	r := open(t, "host")
	for _, c := range []Case{
		spoil(named(t, "suniform/300000"), func(x []float32) { x[len(x)-1] += 0x1p-24 }),
		spoil(named(t, "dnormal/99"), func(x []float64) { x[50] += 1e-13 }),
		spoil(named(t, "dcsrmv/200"), func(y []float64) { y[len(y)-1] += 1e-13 }),
		spoil(named(t, "scsrmm/99x3/powerlaw"), func(c []float32) { c[0] += 1e-2 }),
		spoil(named(t, "dcg/9"), func(x []float64) { x[7] += 1e-6 }),
	} {
		assert.Contains(t, r.Check(c).Failure, "exceeds the bound", c.Name)
	}
}

func TestCuRANDAndCuSPARSEOnAFake(t *testing.T) {
	if _, err := native.Open("c", "6"); runtime.GOOS != "linux" || err != nil {
		t.Skip("it needs Linux, and a build that loads libraries")
	}
	if !devtest.IsChild() { // The loader reads its path when a process starts.
		const library = "libcusparse.so.12"
		dir := buildFakeCUDA(t)
		out, err := exec.CommandContext(t.Context(), "cc", "-shared", "-fPIC", "-o", filepath.Join(dir, library), "testdata/fakecusparse.c", "-lm").CombinedOutput()
		require.NoError(t, err, "%s", out)
		require.NoError(t, os.Symlink(library, filepath.Join(dir, "libcurand.so.10")))
		_, err = devtest.Rerun(t, "LD_LIBRARY_PATH="+dir)
		require.NoError(t, err)
		return
	}
	gpu := posing(t, func(target *kernels.Target) {
		target.Kind, target.Vendor, target.Name = kernels.GPU, kernels.NVIDIA, "Fake GPU"
	})
	cases := map[string][]string{
		"cuRAND":   {"randbits/9000", "poisson/9000", "suniform/9000", "duniform/9000", "snormal/9000", "dnormal/9000", "slognormal/9000"},
		"cuSPARSE": {"dcsrmv/9", "scsrmv/99/powerlaw", "scsrmm/9x5", "dcsrmm/99x3/powerlaw"},
	}
	for _, loader := range peer.Loaders() {
		if names := cases[loader.Name]; names != nil {
			library, err := loader.Load(peer.Settings{Device: gpu.base})
			require.NoError(t, err)
			race := startRace(t, gpu)
			race.admit(loader.Name, library.About, library)
			requireTimed(t, race, names...)
			delete(cases, loader.Name)
		}
	}
	require.Empty(t, cases)
}
