package engine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/pbnjay/memory"

	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/kernels"
)

// Hardware is a device that can be opened.
type Hardware struct {
	kernels.Target
	Index int       // In [List], or -1 if it was opened without that.
	CL    cl.Device // Zero for the host.
}

func (h Hardware) String() string { return fmt.Sprintf("%d: %s (%s)", h.Index, h.Name, h.Kind) }

// List returns the OpenCL devices in the loader's order and then the host, and
// the reason why any driver or device is left out.
func List() ([]Hardware, []error) {
	devices, problems := cl.Devices()
	var list []Hardware
	for i, d := range devices {
		list = append(list, Hardware{Target: targetOf(d), Index: i, CL: d})
	}
	return append(list, Hardware{Target: hostTarget(), Index: len(list)}), slices.Clone(problems)
}

func hostTarget() kernels.Target {
	const unreported = 1 << 40 // For a system that does not say. Far more, and make would panic.
	total := int64(min(cmp.Or(memory.TotalMemory(), unreported), math.MaxInt))
	return kernels.Target{
		Kind: kernels.Host, Name: "host (gonum)", ComputeUnits: runtime.GOMAXPROCS(0),
		Float64: true, Unified: true, Memory: total, MaxAlloc: total,
	}
}

func targetOf(d cl.Device) kernels.Target {
	t := kernels.Target{
		Kind: kernels.GPU, Name: d.Name, Vendor: vendorOf(d.Vendor),
		ComputeUnits: d.ComputeUnits, MaxGroup: min(d.MaxGroup, d.MaxItems), LocalMemory: d.LocalMemory,
		Float64: d.Float64, Unified: d.Unified, Memory: d.Memory, MaxAlloc: d.MaxAlloc,
	}
	switch {
	case d.CPU:
		t.Kind, t.VectorBytes = kernels.CPU, min(max(4*d.FloatLanes, 16), 64)
		t.Arch = fmt.Sprintf("simd%d", 8*t.VectorBytes)
	case d.Capability != 0:
		t.Arch = fmt.Sprintf("sm_%d", d.Capability)
	}
	return t
}

func vendorOf(reported string) string {
	reported = strings.ReplaceAll(strings.ToLower(reported), "advanced micro devices", "amd")
	for _, vendor := range []string{kernels.NVIDIA, "amd", "intel", "apple", "qualcomm", "arm"} {
		if strings.Contains(reported, vendor) {
			return vendor
		}
	}
	return ""
}

// candidates returns the hardware that c allows, best first, and whether the user narrowed it.
func (c *Config) candidates() (found []Hardware, selected bool, err error) {
	option := strings.TrimSpace(c.Select)
	if c.Foreign != nil {
		if option != "" || c.Cores != nil {
			return nil, true, errors.New("a context names its device, so it takes neither Select nor Cores")
		}
		d, err := cl.DeviceOf(c.Foreign.Context, c.Foreign.Device)
		return []Hardware{{Target: targetOf(d), Index: -1, CL: d}}, true, err
	}
	selector := cmp.Or(option, strings.TrimSpace(os.Getenv("CLNUM_DEVICE")))
	if found, err = matching(selector); err != nil && option == "" {
		err = fmt.Errorf("CLNUM_DEVICE: %w", err)
	}
	if err != nil || c.Cores == nil {
		return found, selector != "", err
	}
	// Cores is an option, so it overrides a variable that means no CPU runtime.
	if cpus := slices.DeleteFunc(slices.Clone(found), func(h Hardware) bool { return h.Kind != kernels.CPU }); len(cpus) > 0 {
		found = cpus
	} else if option == "" {
		found, err = matching(string(kernels.CPU))
	}
	return found, true, err
}

// matching returns the hardware that a selector means, best first.
func matching(selector string) ([]Hardware, error) {
	if strings.EqualFold(selector, string(kernels.Host)) {
		// No driver is started for this, so it is a way round one that crashes.
		return []Hardware{{Target: hostTarget(), Index: -1}}, nil
	}
	all, problems := List()
	return choose(all, problems, selector)
}

func choose(all []Hardware, problems []error, selector string) ([]Hardware, error) {
	key := strings.ToLower(selector)
	index, indexErr := strconv.Atoi(key)
	found := slices.DeleteFunc(slices.Clone(all), func(h Hardware) bool {
		switch {
		case key == string(kernels.GPU) || key == string(kernels.CPU):
			return key != string(h.Kind)
		case indexErr == nil && index < 100: // A larger number is part of a name, like 4090.
			return index != h.Index
		}
		return !strings.Contains(strings.ToLower(h.Name), key)
	})
	if len(found) == 0 {
		var b strings.Builder
		for _, h := range all {
			fmt.Fprintf(&b, "\n  %v", h)
		}
		for _, problem := range problems {
			fmt.Fprintf(&b, "\n  not listed: %v", problem)
		}
		return nil, fmt.Errorf("no device matches %q; the devices are:%s", selector, b.String())
	}
	slices.SortStableFunc(found, func(a, b Hardware) int {
		return cmp.Or(cmp.Compare(a.tier(), b.tier()), cmp.Compare(b.Memory>>30, a.Memory>>30))
	})
	return found, nil
}

// tier orders discrete GPUs, integrated GPUs, CPU runtimes and the host.
func (h Hardware) tier() int {
	switch {
	case h.Tier() == kernels.DiscreteGPU:
		return 0
	case h.Kind == kernels.GPU:
		return 1
	case h.Kind == kernels.CPU:
		return 2
	}
	return 3
}
