package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/kernels"
)

func (d *Device) limitCores(n int) error {
	if d.Kind != kernels.CPU {
		return errors.New("only an OpenCL CPU device can be limited to some cores")
	}
	parts, err := d.partition([]int{n})
	if err == nil {
		d.CL, d.ComputeUnits = parts[0], n
	}
	return err
}

func (d *Device) partition(cores []int) ([]cl.Device, error) {
	left := d.CL.ComputeUnits
	for _, n := range cores {
		if n < 1 || n > left {
			asked := fmt.Sprint(n)
			if len(cores) > 1 {
				asked = fmt.Sprint(cores)
			}
			return nil, fmt.Errorf("%s cores asked for, and it has %d", asked, d.CL.ComputeUnits)
		}
		left -= n
	}
	switch {
	case len(cores) == 0:
		return nil, errors.New("no part asked for")
	case len(cores) == 1 && left == 0:
		return []cl.Device{d.CL}, nil
	}
	return d.CL.Partition(cores...)
}

// Split opens disjoint parts of d with these numbers of compute units.
func (d *Device) Split(cores []int) ([]*Device, error) {
	return d.divide(func() ([]cl.Device, error) { return d.partition(cores) }, false)
}

// SplitEvenly opens n disjoint parts of d, as large as they can be while equal.
func (d *Device) SplitEvenly(n int) ([]*Device, error) {
	return d.divide(func() ([]cl.Device, error) {
		if n < 1 || n > d.CL.ComputeUnits {
			return nil, fmt.Errorf("%d parts asked for, and it has %d cores", n, d.CL.ComputeUnits)
		}
		return d.partition(slices.Repeat([]int{d.CL.ComputeUnits / n}, n))
	}, false)
}

// SplitByNode opens a part of d for each NUMA node.
func (d *Device) SplitByNode() ([]*Device, error) {
	return d.divide(func() ([]cl.Device, error) {
		if d.config.Nodes != nil {
			return d.config.Nodes(d.CL)
		}
		return d.CL.Nodes()
	}, true)
}

// divide opens each sub-device as d was opened.
func (d *Device) divide(subDevices func() ([]cl.Device, error), nodes bool) (parts []*Device, err error) {
	if err := d.Err(); err != nil {
		return nil, err
	}
	if d.IsHost() {
		return nil, errors.New("the host device cannot be divided; GOMAXPROCS limits it")
	}
	subs, err := subDevices()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.Name, err)
	}
	config := d.config
	config.Cores, config.Foreign = nil, nil
	for _, sub := range subs {
		var part *Device
		if part, err = open(Hardware{Target: targetOf(sub), Index: d.Index, CL: sub}, config); err == nil {
			parts = append(parts, part)
			if nodes || d.toucher != nil {
				part.toucher, err = part.Kernel(kernels.TouchProgram(), "touch")
			}
		}
		if err != nil {
			for _, part := range parts {
				err = errors.Join(err, part.Close())
			}
			return nil, err
		}
	}
	return parts, nil
}

// touch has the device's own cores write to each page of a new block. The system puts a page on the node that first writes
// to it, which would otherwise be whichever thread runs a fill or an upload.
func (s *Stream) touch(b *block) error {
	const page = 4096
	pages := CeilDiv(int(b.size), page)
	grid := Grid{Groups: min(pages, s.dev.ComputeUnits), Size: 1}
	return s.Launch(s.dev.toucher, grid, Out(&Buffer{dev: s.dev, block: b}), Long(pages), Long(page))
}
