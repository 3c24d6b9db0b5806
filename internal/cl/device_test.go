//go:build !noopencl && linux && (amd64 || arm64)

package cl_test

import (
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/internal/cl"
)

func TestADeviceThatLacksANeedIsRefused(t *testing.T) {
	const name, floatConfig, littleEndian, available, compiler = 0x102B, 0x101B, 0x1026, 0x1027, 0x1028
	const nonFinite, nearest, towardsZero = 2, 4, 8
	eachDevice(t, func(t *testing.T, d cl.Device) {
		var changed, answer uint32
		driver := *cl.DeviceInfoAddress
		defer func() { *cl.DeviceInfoAddress = driver }()
		*cl.DeviceInfoAddress = purego.NewCallback(func(id uintptr, param uint32, size uintptr, value unsafe.Pointer, actual uintptr) uintptr {
			status, _, _ := purego.SyscallN(driver, id, uintptr(param), size, uintptr(value), actual)
			switch {
			case param != changed || value == nil:
			case param == name:
				copy(unsafe.Slice((*byte)(value), size), "llvmpipe")
			default:
				*(*uint32)(value) = answer
			}
			return status
		})
		require.NoError(t, d.Describe())
		for _, c := range []struct {
			param, answer uint32
			why           string
		}{
			{available, 0, "not available"}, {compiler, 0, "no compiler"}, {littleEndian, 0, "big-endian"},
			{floatConfig, nearest, "lack Inf and NaN"}, {floatConfig, nonFinite | towardsZero, "do not round to nearest"},
			{name, 0, "65535 turns"},
		} {
			changed, answer = c.param, c.answer
			require.ErrorContains(t, d.Describe(), c.why)
		}
	})
}
