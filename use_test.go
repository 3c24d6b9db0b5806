package clnum_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/cblas128"
	"gonum.org/v1/gonum/blas/cblas64"
	"gonum.org/v1/gonum/blas/testblas"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
)

// onDevice runs a subtest on each device that has float64, and requires that it launches kernels.
func onDevice(t *testing.T, test func(*testing.T, *device.Device)) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		if !d.Info().Float64 {
			t.Skip("the device has no float64")
		}
		devtest.RanKernel(t, d, func() error {
			test(t, d)
			return nil
		})
	})
}

func gaussian(seed uint64, rows, cols int) *mat.Dense {
	return mat.NewDense(rows, cols, scalars.Gaussian[float64](seed, rows*cols))
}

func TestGonumsDgemmSuite(t *testing.T) {
	onDevice(t, func(t *testing.T, d *device.Device) {
		testblas.TestDgemm(t, clnum.BLAS(d, clnum.Offload(clnum.Always)))
	})
}

func TestGonumsZgemmSuite(t *testing.T) {
	onDevice(t, func(t *testing.T, d *device.Device) {
		testblas.ZgemmTest(t, clnum.BLAS(d, clnum.Offload(clnum.Always)))
	})
}

func TestDenseMul(t *testing.T) {
	a, b := gaussian(1, 300, 700).Slice(3, 290, 5, 690).T(), gaussian(2, 287, 640)
	var want mat.Dense
	want.Mul(a, b)
	onDevice(t, func(t *testing.T, d *device.Device) {
		defer clnum.Use(d, clnum.Offload(clnum.Always))()
		var got, again mat.Dense
		got.Mul(a, b)
		again.Mul(a, b)
		require.True(t, mat.EqualApprox(&want, &got, 1e-11))
		require.True(t, mat.Equal(&got, &again))
	})
}

// LAPACK's blocked updates multiply parts of one matrix into another part of it.
func TestSolveReachesTheDevice(t *testing.T) {
	a, want := gaussian(1, 200, 200), gaussian(2, 200, 3)
	var b mat.Dense
	b.Mul(a, want)
	onDevice(t, func(t *testing.T, d *device.Device) {
		defer clnum.Use(d, clnum.Offload(clnum.Always))()
		var got mat.Dense
		require.NoError(t, got.Solve(a, &b))
		require.True(t, mat.EqualApprox(want, &got, 1e-9))
	})
}

func TestModeIsReadWhenTheAdapterIsMade(t *testing.T) {
	d := devtest.OpenCL(t)
	launches := func(variable string, opts ...clnum.Option) bool {
		t.Setenv("CLNUM_OFFLOAD", variable)
		impl := clnum.BLAS(d, opts...)
		t.Setenv("CLNUM_OFFLOAD", "never")
		before, c := d.Stats().Launches, []float32{0}
		impl.Sgemm('N', 'N', 1, 1, 1, 1, []float32{2}, 1, []float32{3}, 1, 0, c, 1)
		require.Equal(t, []float32{6}, c)
		return d.Stats().Launches > before
	}
	require.False(t, launches(""))
	require.True(t, launches("always"))
	require.False(t, launches("always", clnum.Offload(clnum.Never)))
}

func TestUndoRestoresWhatCameBefore(t *testing.T) {
	installed := func() [4]any {
		return [4]any{blas32.Implementation(), blas64.Implementation(), cblas64.Implementation(), cblas128.Implementation()}
	}
	d, original := devtest.Open(t, device.Select("host")), installed()
	undoOuter := clnum.Use(d)
	outer := installed()
	for i := range outer {
		require.NotEqual(t, original[i], outer[i])
	}
	undoInner := clnum.Use(d)
	require.False(t, outer == installed())
	undoInner()
	require.True(t, outer == installed())
	undoOuter()
	undoInner() // A second call changes nothing.
	require.Equal(t, original, installed())
}

func TestNilDeviceIsReportedAtOnce(t *testing.T) {
	require.PanicsWithValue(t, "clnum: the device is nil; check the error of device.Open", func() { clnum.Use(nil) })
}
