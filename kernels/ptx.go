package kernels

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
)

// PTXEdit describes changes to the PTX that NVIDIA's driver returns as a
// program's binary. They reach two things on Hopper that OpenCL C cannot:
// instructions of the sm_90a target, and local memory past 48 KiB. The driver
// documents neither, so an edited program must pass a known-answer check
// before it is used. ptx.cl is the kernel's side of this.
//
// The zero value changes nothing. Any other retargets the program to sm_90a
// and uncomments the instructions written with SM90A.
type PTXEdit struct {
	LocalBytes int // The true size of each array declared with WIDE_LOCAL.
	MinGroups  int // If not 0, kernels keep to so few registers that this many groups fit a multiprocessor.
}

// WideLocalMemory returns the bytes of local memory that a [PTXEdit] can give
// a kernel on t, or 0 where there is no such edit.
func (t Target) WideLocalMemory() int {
	if t.Arch == Hopper {
		return 227 << 10
	}
	return 0
}

var (
	ptxTarget      = regexp.MustCompile(`(?m)^\.target sm_90\b`)
	ptxPlaceholder = regexp.MustCompile(`(\.shared\s[^;\n]*_placeholder\w*)\[\d+\]`)
	ptxKernelHead  = regexp.MustCompile(`\.entry\s[^{]*`)
)

// Apply returns the edited PTX.
func (e PTXEdit) Apply(ptx []byte) ([]byte, error) {
	if !ptxTarget.Match(ptx) {
		return nil, errors.New("the program's binary is not PTX for sm_90")
	}
	if e.LocalBytes > 0 && !ptxPlaceholder.Match(ptx) {
		return nil, errors.New("the program's PTX has no WIDE_LOCAL array")
	}
	ptx = ptxTarget.ReplaceAll(ptx, []byte(".target sm_90a"))
	ptx = ptxPlaceholder.ReplaceAll(ptx, fmt.Appendf(nil, "${1}[%d]", e.LocalBytes))
	if e.MinGroups > 0 {
		ptx = ptxKernelHead.ReplaceAll(ptx, fmt.Appendf(nil, "${0}.minnctapersm %d\n", e.MinGroups))
	}
	return bytes.ReplaceAll(ptx, []byte("//sm_90a "), nil), nil
}
