// Package devtest is the harness that clnum's tests share: the devices and
// variants to run on, random data, and outputs with guard cells.
//
// Tests run on the host and on every OpenCL device, or on the one that
// CLNUM_DEVICE selects. A test that needs OpenCL is skipped where there is
// none, unless CI is set: then it fails.
package devtest

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Engine returns the inside of a device.
func Engine(d *device.Device) *engine.Device { return (*engine.Handle)(d).Device() }

// LastVariant returns the variant that served the last operation on s.
func LastVariant(s *device.Stream) string { return (*engine.Stream)(s).LastVariant() }

// With turns a change to the engine's configuration into an option.
func With(change func(*engine.Config)) device.Option { return change }

// Pose makes a device claim other limits, which its launches and allocations then obey.
func Pose(pose func(*kernels.Target)) device.Option {
	return With(func(c *engine.Config) { c.Pose = pose })
}

// Force makes a family use one variant.
func Force(f *kernels.Family, variant string) device.Option {
	return With(func(c *engine.Config) { c.Variants = map[string]string{f.Name: variant} })
}

// SmallGPU is the pose of a discrete GPU of no known vendor, with modest limits.
func SmallGPU(t *kernels.Target) {
	t.Kind, t.Vendor, t.Arch, t.VectorBytes, t.Unified = kernels.GPU, "", "", 0, false
	t.MaxGroup, t.LocalMemory = min(t.MaxGroup, 256), min(t.LocalMemory, 32<<10)
}

var hardware = sync.OnceValues(func() ([]engine.Hardware, error) {
	all, problems := engine.List()
	all = all[:len(all)-1]
	if os.Getenv("CLNUM_DEVICE") == "" {
		return all, errors.Join(problems...)
	}
	d, err := engine.Open(engine.Config{})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(all, func(h engine.Hardware) bool { return d.IsHost() || h.Index != d.Index }), d.Close()
})

func openCL(t testing.TB) []engine.Hardware {
	t.Helper()
	found, why := hardware()
	if len(found) == 0 && os.Getenv("CI") != "" {
		t.Fatalf("CI is set and there is no OpenCL device: %v", why)
	}
	if len(found) == 0 {
		t.Skipf("no OpenCL device: %v", why)
	}
	return found
}

// Selector returns the selector of an OpenCL device, for a test that needs one.
func Selector(t testing.TB) string {
	t.Helper()
	return strconv.Itoa(openCL(t)[0].Index)
}

// EachOpenCL runs a subtest for each OpenCL device, with the option that selects it.
func EachOpenCL(t *testing.T, test func(t *testing.T, which device.Option)) {
	t.Helper()
	for _, h := range openCL(t) {
		t.Run(fmt.Sprint(h.Kind, h.Index), func(t *testing.T) { test(t, device.Select(strconv.Itoa(h.Index))) })
	}
}

// Open opens a device that closes when the test ends.
func Open(t testing.TB, opts ...device.Option) *device.Device {
	t.Helper()
	d, err := device.Open(opts...)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, d.Close()) })
	return d
}

// OpenCL is [Open] for a test that needs an OpenCL device of its own.
func OpenCL(t testing.TB, opts ...device.Option) *device.Device {
	t.Helper()
	return Open(t, append([]device.Option{device.Select(Selector(t))}, opts...)...)
}

// Divisible opens an OpenCL CPU runtime with two cores or more, and skips the test if there is none.
func Divisible(t testing.TB, opts ...device.Option) *device.Device {
	t.Helper()
	for _, h := range openCL(t) {
		if h.Kind == kernels.CPU && h.ComputeUnits > 1 {
			return Open(t, append([]device.Option{device.Select(strconv.Itoa(h.Index))}, opts...)...)
		}
	}
	t.Skip("no OpenCL CPU runtime with two cores")
	return nil
}

// Parts takes the results of a split, and closes the parts when the test ends.
func Parts(t testing.TB) func([]*device.Device, error) []*device.Device {
	return func(parts []*device.Device, err error) []*device.Device {
		t.Helper()
		require.NoError(t, err)
		for _, part := range parts {
			t.Cleanup(func() { require.NoError(t, part.Close()) })
		}
		return parts
	}
}

// shared holds devices that stay open for the whole test binary, so that each builds a program once.
var shared = struct {
	sync.Mutex
	devices map[string]*device.Device
}{devices: map[string]*device.Device{}}

func openShared(t *testing.T, key string, opts ...device.Option) *device.Device {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.devices[key] == nil {
		d, err := device.Open(opts...)
		require.NoError(t, err)
		shared.devices[key] = d
	}
	return shared.devices[key]
}

// each runs a subtest on the host, then calls onOpenCL for each OpenCL device.
func each(t *testing.T, onHost func(*testing.T, *device.Device), onOpenCL func(name string, h engine.Hardware, which device.Option)) {
	t.Helper()
	t.Run("host", func(t *testing.T) { onHost(t, openShared(t, "host", device.Select("host"))) })
	found, _ := hardware()
	if len(found) == 0 {
		t.Run("opencl", func(t *testing.T) { openCL(t) })
	}
	for _, h := range found {
		onOpenCL(fmt.Sprint(h.Kind, h.Index), h, device.Select(strconv.Itoa(h.Index)))
	}
}

// Devices runs a subtest on the host, on each OpenCL device, and on each CPU
// runtime posing as [SmallGPU]. The devices are shared: a test must not close them.
func Devices(t *testing.T, test func(*testing.T, *device.Device)) {
	t.Helper()
	each(t, test, func(name string, h engine.Hardware, which device.Option) {
		t.Run(name, func(t *testing.T) { test(t, openShared(t, name, which)) })
		if h.Kind == kernels.CPU {
			name += "-as-gpu"
			t.Run(name, func(t *testing.T) { test(t, openShared(t, name, which, Pose(SmallGPU))) })
		}
	})
}

// Variants runs a subtest on the host, with the variant "host", and then with
// each variant of f forced on each OpenCL device that can run it on type typ.
func Variants(t *testing.T, f *kernels.Family, typ kernels.Type, test func(t *testing.T, d *device.Device, variant string)) {
	t.Helper()
	onHost := func(t *testing.T, d *device.Device) { test(t, d, "host") }
	each(t, onHost, func(name string, h engine.Hardware, which device.Option) {
		for _, variant := range slices.Sorted(maps.Keys(f.Variants)) {
			_, err := f.Choices(h.Target, typ, nil, variant)
			if errors.Is(err, kernels.ErrNoVariant) || typ.IsDouble() && !h.Float64 {
				continue
			}
			t.Run(name+"-"+variant, func(t *testing.T) {
				require.NoError(t, err)
				test(t, openShared(t, name+f.Name+variant, which, Force(f, variant)), variant)
			})
		}
	})
}

// RanKernel runs call, and requires that it launched a kernel on any device but the host.
func RanKernel(t require.TestingT, d *device.Device, call func() error) {
	before := d.Stats()
	require.NoError(t, call())
	after := d.Stats()
	require.Equal(t, before.Fallbacks, after.Fallbacks, "the call fell back to the host")
	if d.Info().Kind != device.Host {
		require.Greater(t, after.Launches, before.Launches, "no kernel ran")
	}
}
