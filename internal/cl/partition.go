package cl

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"
)

var createSubDevices = declare("clCreateSubDevices", Version12)

// The ways to divide a device.
const (
	equally  = 0x1086
	byCounts = 0x1087
	byDomain = 0x1088
	numa     = 1
)

// partitions holds sub-devices for the life of the process, as the driver
// holds whole ones: PoCL frees a released sub-device that its workers still use.
var partitions = struct {
	sync.Mutex
	made map[string][]Device
}{made: map[string][]Device{}}

// Partition returns disjoint sub-devices of d with the given numbers of compute units.
func (d Device) Partition(units ...int) ([]Device, error) {
	ways, err := d.ways()
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(ways, byCounts):
		properties := []uintptr{byCounts}
		for _, n := range units {
			properties = append(properties, uintptr(n))
		}
		return d.divide(append(properties, 0, 0))
	case !slices.Contains(ways, equally):
		return nil, errors.New("its driver cannot divide it")
	case slices.Min(units) != slices.Max(units):
		return nil, errors.New("its driver can only divide it into equal parts")
	}
	parts, err := d.divide([]uintptr{equally, uintptr(units[0]), 0})
	return parts[:min(len(units), len(parts))], err
}

// Nodes returns a sub-device of d for each NUMA node.
func (d Device) Nodes() ([]Device, error) {
	ways, err := d.ways()
	var domains uint64
	if slices.Contains(ways, byDomain) {
		domains, err = scalar[uint64](getDeviceInfo.query(d.id, deviceDomains))
	}
	switch {
	case err != nil:
		return nil, err
	case domains&numa == 0:
		return nil, errors.New("its driver cannot divide it by NUMA node, or the machine has only one")
	}
	return d.divide([]uintptr{byDomain, numa, 0})
}

func (d Device) ways() ([]uintptr, error) {
	if err := d.supports(createSubDevices.since); err != nil {
		return nil, err
	}
	return list[uintptr](getDeviceInfo.query(d.id, devicePartitions))
}

func (d Device) divide(properties []uintptr) ([]Device, error) {
	partitions.Lock()
	defer partitions.Unlock()
	key := fmt.Sprint(d.id, properties)
	if parts, ok := partitions.made[key]; ok {
		return parts, nil
	}
	defer holdSignals()()
	// Each part has a unit at least.
	ids := make([]uintptr, d.ComputeUnits)
	var count uint32
	err := createSubDevices.call(d.id, uintptr(unsafe.Pointer(&properties[0])),
		uintptr(len(ids)), uintptr(unsafe.Pointer(&ids[0])), uintptr(unsafe.Pointer(&count)))
	if err != nil {
		return nil, fmt.Errorf("its driver did not divide it: %w", err)
	}
	parts := make([]Device, count)
	for i := range parts {
		units, err := scalar[uint32](getDeviceInfo.query(ids[i], deviceComputeUnits))
		if err != nil {
			return nil, err
		}
		parts[i] = d
		parts[i].id, parts[i].ComputeUnits = ids[i], int(units)
	}
	partitions.made[key] = parts
	return parts, nil
}
