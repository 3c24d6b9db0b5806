//go:build !noopencl && (linux || darwin) && (amd64 || arm64)

package cl

import (
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/stretchr/testify/require"
)

// standIn plays a driver whose device has four cores, and that gives two parts of two for any request. It returns the last request.
func standIn(t *testing.T, way, domains uintptr) (request *[3]uintptr) {
	request = new([3]uintptr)
	info, divide := getDeviceInfo.address, createSubDevices.address
	t.Cleanup(func() { getDeviceInfo.address, createSubDevices.address = info, divide })
	getDeviceInfo.address = purego.NewCallback(func(_, param, size uintptr, value unsafe.Pointer, actual *uintptr) uintptr {
		answer := map[uintptr]uintptr{devicePartitions: way, deviceDomains: domains, deviceComputeUnits: 2}[param]
		if actual != nil {
			*actual = unsafe.Sizeof(answer)
		}
		copy(unsafe.Slice((*byte)(value), size), unsafe.Slice((*byte)(unsafe.Pointer(&answer)), unsafe.Sizeof(answer)))
		return 0
	})
	createSubDevices.address = purego.NewCallback(func(_ uintptr, properties *[3]uintptr, _ uintptr, ids *[2]uintptr, count *uint32) uintptr {
		*request, *ids, *count = *properties, [2]uintptr{11, 12}, 2
		return 0
	})
	return request
}

func TestPartitionsOfOtherDrivers(t *testing.T) {
	_, _ = Devices() // This sets the addresses, once.
	d := Device{id: 1, Version: Version12, ComputeUnits: 4}
	parts := []Device{{id: 11, Version: Version12, ComputeUnits: 2}, {id: 12, Version: Version12, ComputeUnits: 2}}
	t.Cleanup(func() { clear(partitions.made) })

	request := standIn(t, byDomain, numa|2)
	got, err := d.Nodes()
	require.NoError(t, err)
	require.Equal(t, parts, got)
	require.Equal(t, [3]uintptr{0x1088, 1, 0}, *request)

	standIn(t, byDomain, 2)
	_, err = d.Nodes()
	require.ErrorContains(t, err, "cannot divide it by NUMA node")

	request = standIn(t, equally, 0)
	got, err = d.Partition(2)
	require.NoError(t, err)
	require.Equal(t, parts[:1], got)
	require.Equal(t, [3]uintptr{0x1086, 2, 0}, *request)
	_, err = d.Partition(1, 3)
	require.ErrorContains(t, err, "only divide it into equal parts")

	standIn(t, 0, 0)
	_, err = d.Partition(2, 2)
	require.ErrorContains(t, err, "its driver cannot divide it")
}
