package bench

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
)

// simulatedCases reach every portable kernel, at sizes that a simulator gets through. They leave tiles and work-groups part full.
var simulatedCases = strings.Fields(`
	saxpy/1031/views sgeam/37x45/tt sdot/1031/batch=3/views snrm2/40003 isamax/1031
	sgemv/67x131 sgemv/131x51/t/update/views sgemv/3x40003 sgemv/5x3/batch=9 ssymv/151 sspmv/37/lower sgbmv/67x45/band=3
	sger/37x45 strttp/37 strsv/151 strsv/300/lower stbsv/45/t/band=3 strsm/67x19/lower
	sgemm/37x45x19/tt/update/views sgemm/9x9x600 sgemm/5x3x4200 hgemm/9x9x9 ssyrk/37x9 strmm/9x5 strmm/67x5 cgemm/13x14x9/cc
	cfft/35x6/inverse/views cfft/120/batch=3/variant=registers cfft/97/batch=2/variant=registers cfft/67/batch=2 sdct/67
	sfft/60/batch=3 sfft/64/batch=3/variant=registers sdct/45/type=4 cconv/32x32/batch=2/circular/variant=registers
	sgetrf/53x51 sgetrf/1100x3 sgesv/9x2/batch=3/views spotrf/67 sgeqrf/37x19 sgeqrf/1100x3 ssyev/9 sgesvd/9x7 slange/23x29
	sfused/7x149/views sreduce/3x2100 sreduce/67x9/columns scumsum/2x2100 sscatter/131 sfilter/131 shistogram/1031 sargsort/4099
	randint/1031/views poisson/131 snormal/1031 scsrmv/2111/powerlaw/views scsrmm/131x5/powerlaw scg/5
	img-gaussian/19x41x4x7 img-convolve/19x41x3x3 img-median/9x41x1x3 img-resize/19x41x3x9x23/cubic img-warp/19x41x1
	img-median/7x11x1x5 img-gaussian/19x41x1x7 img-gray/9x41x3 img-threshold/9x41x1 img-histogram/9x41x3 img-integral/9x41x3
`)

// simulatedWideCases add the code that differs in double precision.
var simulatedWideCases = strings.Fields(`zgemv/37x45/c dgemm/37x19x9 zfft/60/batch=3/variant=registers dgetrf/9x9 dnormal/131`)

// Oclgrind interprets each work-item in turn, with no warps, and reports races, barriers that only some items meet, and accesses out of bounds.
func TestPortableKernelsUnderOclgrind(t *testing.T) {
	const library = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
	if _, err := os.Stat(library); err != nil && os.Getenv("CI") == "" || os.Getenv("CLNUM_DEVICE") != "" {
		t.Skip("Oclgrind is missing, or CLNUM_DEVICE keeps the tests to one device")
	}
	devtest.Selector(t)
	for name, gpu := range map[string]struct {
		group, local string
		float64      bool
	}{"usual": {"256", "32768", true}, "small": {"64", "16384", false}} {
		t.Run(name, func(t *testing.T) {
			if devtest.IsChild() {
				simulate(t, gpu.float64)
				return
			}
			t.Parallel()
			folder := t.TempDir()
			require.NoError(t, os.WriteFile(filepath.Join(folder, "oclgrind.icd"), []byte(library), 0o666))
			options := "-Drestrict=" // It lacks the intrinsic that LLVM makes of that.
			if !gpu.float64 {
				options += " -Ddouble=absent"
			}
			log := filepath.Join(folder, "log")
			_, err := devtest.Rerun(t, "OCL_ICD_VENDORS="+folder, "OCL_ICD_FILENAMES=", "CLNUM_CACHE=off",
				"OCLGRIND_LOG="+log, "OCLGRIND_MAX_ERRORS=8", "OCLGRIND_DATA_RACES=1", "OCLGRIND_CHECK_API=1", "OCLGRIND_BUILD_OPTIONS="+options,
				"OCLGRIND_MAX_WGSIZE="+gpu.group, "OCLGRIND_LOCAL_MEM_SIZE="+gpu.local, "OCLGRIND_COMPUTE_UNITS=4", "OCLGRIND_NUM_THREADS=1")
			reports, _ := os.ReadFile(log) // There is none if the child did not start.
			assert.Empty(t, string(reports))
			require.NoError(t, err)
		})
	}
}

func simulate(t *testing.T, wide bool) {
	// The race detector goes over all memory after each kernel, so there must be no staging memory.
	r, err := Open("oclgrind", nil, devtest.Pose(func(target *kernels.Target) { target.Float64, target.Unified = wide, true }))
	require.NoError(t, err)
	names := simulatedCases
	if wide {
		names = slices.Concat(names, simulatedWideCases)
	}
	for _, name := range names {
		result := r.Check(named(t, name))
		assert.Empty(t, result.Failure+result.Skipped, name)
	}
	for file, names := range portableKernels(t) {
		for _, name := range names {
			ran := devtest.Engine(r.base).Launched(file, name) || name == "embed" // That one serves matrix units.
			for _, d := range r.forced {
				ran = ran || devtest.Engine(d).Launched(file, name)
			}
			assert.True(t, ran, "no case runs the kernel %s of %s", name, file)
		}
	}
	require.NoError(t, r.Close())
}

// portableKernels returns the kernels that any GPU may run, by file.
func portableKernels(t *testing.T) map[string][]string {
	declaration := regexp.MustCompile(`(?m)^__kernel (?:GROUP\(.*?\) )?void (\w+)`)
	others := regexp.MustCompile(`_cpu|lanes|touch|integral|_mma|_split|_residue|gemm_half|blas/convert|_chained|panel_rows`) // For CPUs, or for NVIDIA's GPUs.
	folder, found := os.DirFS("../kernels"), map[string][]string{}
	files, err := fs.Glob(folder, "*/*.cl")
	require.NoError(t, err)
	for _, file := range slices.DeleteFunc(files, others.MatchString) {
		text, err := fs.ReadFile(folder, file)
		require.NoError(t, err)
		for _, match := range declaration.FindAllStringSubmatch(string(text), -1) {
			found[file] = append(found[file], match[1])
		}
	}
	require.NotEmpty(t, found)
	return found
}
