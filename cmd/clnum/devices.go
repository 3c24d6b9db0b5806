package main

import (
	"flag"
	"fmt"
	"runtime"
	"slices"
	"text/tabwriter"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
)

func defineDevices(*flag.FlagSet) func(console) error { return listDevices }

func listDevices(con console) error {
	list := device.List()
	// The list is worth most when CLNUM_DEVICE matches nothing, so that error comes last.
	chosen, openErr := defaultIndex(len(list))
	table := tabwriter.NewWriter(con.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  index\tkind\tname\tunits\tmemory\tfloat64\tdriver")
	for i, info := range list {
		mark, float64s, driver := " ", "no", "-"
		if i == chosen {
			mark = "*"
		}
		if info.Float64 {
			float64s = "yes"
		}
		if info.Kind != device.Host {
			driver = fmt.Sprintf("%s %s, OpenCL %s", info.Platform, info.Driver, info.OpenCL)
		}
		fmt.Fprintf(table, "%s %d\t%s\t%s\t%d\t%.1f GiB\t%s\t%s\n",
			mark, i, info.Kind, info.Name, info.ComputeUnits, float64(info.Memory)/(1<<30), float64s, driver)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if openErr == nil {
		fmt.Fprintln(con.out, "\n* is the one that device.Open picks. Set CLNUM_DEVICE for another.")
	}
	for _, problem := range device.Problems() {
		fmt.Fprintf(con.out, "Not listed: %v\n", problem)
	}
	if !slices.ContainsFunc(list, func(info device.Info) bool { return info.Kind != device.Host }) {
		fmt.Fprintf(con.out, "\nThere is no OpenCL device, so gonum does all the work.\n%s", advice(runtime.GOOS))
	}
	return openErr
}

// deviceLine opens the report of a run.
func deviceLine(info device.Info) string {
	return fmt.Sprintf("%-9s %s (%s, %d units) %s", "device", info.Name, info.Kind, info.ComputeUnits, info.Driver)
}

// defaultIndex returns the place of device.Open's choice in a list of n devices. Two cards of one model have equal
// descriptions, so it asks for the index.
func defaultIndex(n int) (int, error) {
	dev, err := device.Open()
	if err != nil {
		return -1, err
	}
	index := (*engine.Handle)(dev).Device().Index
	if dev.Info().Kind == device.Host {
		index = n - 1
	}
	return index, dev.Close()
}

// advice says how to get OpenCL on an operating system.
func advice(goos string) string {
	switch goos {
	case "linux":
		return `Install the loader and a driver. On Debian and Ubuntu, that is ocl-icd-libopencl1 and one of:
  NVIDIA GPU     NVIDIA's driver (in a container, /etc/OpenCL/vendors/nvidia.icd must name libnvidia-opencl.so.1)
  AMD GPU        ROCm's OpenCL runtime, or mesa-opencl-icd
  Intel GPU      intel-opencl-icd
  any processor  pocl-opencl-icd
`
	case "windows":
		return "Install the graphics driver from NVIDIA, AMD or Intel, which includes OpenCL.\n" +
			"With no GPU, install Intel's CPU Runtime for OpenCL.\n"
	case "darwin":
		return "OpenCL is part of macOS, so there is nothing to install. A virtual machine may offer no device.\n"
	}
	return "clnum reaches OpenCL on Linux, macOS and Windows only.\n"
}
