package kernels

import (
	"fmt"
	"strconv"
	"strings"
)

// Kind is the sort of hardware behind a device.
type Kind string

// The kinds.
const (
	GPU  Kind = "gpu"  // An OpenCL GPU or accelerator.
	CPU  Kind = "cpu"  // An OpenCL runtime on the processor.
	Host Kind = "host" // Go code on the processor, with no OpenCL.
)

// Vendors and architectures that code, and not only tuning tables, tells apart.
const (
	NVIDIA = "nvidia"
	Hopper = "sm_90"
)

// Target is what a device is, and what it allows a kernel.
type Target struct {
	Kind   Kind
	Name   string
	Vendor string // nvidia, amd, intel, apple, arm, qualcomm, or empty.
	Arch   string // sm_NN for an NVIDIA GPU; simd128, simd256 or simd512 for a CPU; else empty.

	ComputeUnits int
	MaxGroup     int // Work-items in a one-dimensional group, the only shape that is launched.
	LocalMemory  int // Bytes that OpenCL C may declare. See also [Target.WideLocalMemory].
	VectorBytes  int // The width of a vector register, on a CPU.
	Float64      bool
	Unified      bool // Host and device share their memory.
	Memory       int64
	MaxAlloc     int64 // Bytes in the largest buffer.

	// PlainArithmetic rules out variants that split numbers into narrower ones.
	PlainArithmetic bool
}

const ampere = 80

// capability returns the number in the architecture of an NVIDIA GPU, and 0 for any other device.
func (t Target) capability() int {
	number, _ := strconv.Atoi(strings.TrimPrefix(t.Arch, "sm_"))
	return number
}

// Allows says why t cannot run work-groups of this size with this much local memory, if so.
func (t Target) Allows(group, localBytes int) error {
	if group > t.MaxGroup {
		return fmt.Errorf("needs work-groups of %d, and the limit is %d", group, t.MaxGroup)
	}
	if localBytes > t.LocalMemory {
		return fmt.Errorf("needs %d bytes of local memory, and the limit is %d", localBytes, t.LocalMemory)
	}
	return nil
}
