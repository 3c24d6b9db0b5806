package device_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
)

func withFloat64(t *testing.T, test func(*testing.T, *device.Stream)) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		if !d.Info().Float64 {
			t.Skip("the device has no float64")
		}
		test(t, d.Stream())
	})
}

func TestMatricesGoThereAndBack(t *testing.T) {
	data, zData := scalars.Gaussian[float64](1, 20), scalars.Gaussian[complex128](2, 20)
	dense, z := mat.NewDense(4, 5, data), mat.NewCDense(4, 5, zData)
	withFloat64(t, func(t *testing.T, s *device.Stream) {
		for _, m := range []mat.Matrix{
			dense, dense.T(), dense.Slice(1, 4, 2, 5), dense.Slice(1, 4, 2, 4).T(), dense.Slice(3, 4, 1, 3), dense.ColView(2),
			mat.NewVecDense(20, data).TVec(), mat.NewSymDense(4, data[:16]), mat.NewTriDense(4, mat.Lower, data[:16]).TTri(),
			mat.NewBandDense(4, 5, 1, 1, data[:12]), mat.NewDiagDense(3, data[:3]),
		} {
			a, err := device.FromMatrix(s, m)
			require.NoError(t, err)
			back, err := device.ToDense(s, a)
			require.NoError(t, err)
			require.True(t, mat.Equal(m, back), "%T", m)
		}
		for _, m := range []mat.CMatrix{z, z.T(), z.H(), z.Slice(1, 4, 2, 5)} {
			a, err := device.FromCMatrix(s, m)
			require.NoError(t, err)
			back, err := device.ToCDense(s, a.H())
			require.NoError(t, err)
			require.True(t, mat.CEqual(m.H(), back), "%T", m)
		}
		a, err := device.FromVector(s, dense.ColView(3))
		require.NoError(t, err)
		back, err := device.ToVecDense(s, a)
		require.NoError(t, err)
		require.True(t, mat.Equal(dense.ColView(3), back))
		repeated, err := device.ToDense(s, a.Broadcast(2, 4))
		require.NoError(t, err)
		require.True(t, mat.Equal(back, repeated.RowView(1)))
	})
}

func TestEmptyNilAndOversizedMatrices(t *testing.T) {
	withFloat64(t, func(t *testing.T, s *device.Stream) {
		a, err := device.FromMatrix(s, new(mat.Dense))
		require.NoError(t, err)
		back, err := device.ToDense(s, a)
		require.NoError(t, err)
		require.True(t, back.IsEmpty())
		require.ErrorIs(t, errOf(device.ToVecDense(s, a)), device.ErrShape)

		for _, err := range []error{
			errOf(device.FromMatrix(s, nil)), errOf(device.FromMatrix(s, (*mat.Dense)(nil))), errOf(device.FromMatrix(s, mat.Transpose{})),
			errOf(device.FromCMatrix(s, (*mat.CDense)(nil))), errOf(device.FromVector(s, (*mat.VecDense)(nil))),
		} {
			require.ErrorContains(t, err, "is nil")
		}

		const n = 1 << 21
		require.ErrorIs(t, errOf(device.FromMatrix(s, mat.NewDiagDense(n, nil))), device.ErrOutOfMemory)
		require.ErrorIs(t, errOf(device.ToDense(s, devtest.Upload(t, s, []float64{1}).Broadcast(n, n))), device.ErrOutOfMemory)
	})
}
