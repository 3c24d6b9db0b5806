package device

import (
	"slices"

	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Program is a user's OpenCL C, built for one device.
type Program engine.UserProgram

// Compile builds OpenCL C 1.2, or the version that a -cl-std option names. Options go to the compiler, as "-DN=4" does.
// If the build fails, the error holds the compiler's log. The binary is kept in the disk cache, unless the source includes
// another file. The host device has no compiler, and gives an error.
func (d *Device) Compile(source string, options ...string) (*Program, error) {
	p, err := d.engine().Compile(source, options)
	return (*Program)(p), from("Compile", err)
}

// Launch queues a kernel of p, with an argument for each of its parameters:
//
//   - An [Array] for a pointer to global or constant memory. The kernel sees the view's elements, consecutive and in row-major
//     order. A view that is not such a run from the start of its buffer is copied there and back. Unless the pointer is to
//     const, the array counts as written.
//   - A [Value] for a number or a vector.
//   - A [Local] for a pointer to local memory.
//
// Their number, kinds and built-in types are checked. Keeping within the arrays is up to the kernel.
func (p *Program) Launch(s *Stream, kernel string, r Range, args ...Arg) error {
	inner := make([]engine.UserArg, len(args))
	for i, arg := range args {
		if arg != nil {
			inner[i] = arg.arg()
		}
	}
	return from("Launch", (*engine.UserProgram)(p).Launch(s.engine(), kernel, r.items, r.group, inner))
}

// Close releases p. Work that is already queued still completes. A program that is dropped is closed by the garbage collector.
func (p *Program) Close() error {
	(*engine.UserProgram)(p).Close()
	return nil
}

// Range is the work-items of a launch.
type Range struct{ items, group []int }

// Items returns a range with this many work-items along each of one to three axes. The first is get_global_id(0).
// The driver chooses the work-groups, unless the kernel has reqd_work_group_size.
func Items(counts ...int) Range { return Range{items: slices.Clone(counts)} }

// InGroups sets the size of a work-group along each axis, which must divide that axis.
func (r Range) InGroups(sizes ...int) Range {
	r.group = append([]int{}, sizes...)
	return r
}

// Arg is an argument of a kernel: an [Array], a [Value] or a [Local].
type Arg interface{ arg() engine.UserArg }

type plainArg engine.UserArg

func (a plainArg) arg() engine.UserArg { return engine.UserArg(a) }

func (a Array[T]) arg() engine.UserArg {
	return engine.UserArg{Space: cl.Global, Type: kernels.TypeOf[T](), View: a.view()}
}

// Value passes a number, or the numbers of a vector of up to 64 bytes. A complex number is a vector of two.
func Value[T Element](values ...T) Arg {
	return plainArg{Space: cl.Private, Type: kernels.TypeOf[T](), Value: engine.Values(values), Len: len(values)}
}

// Local passes room for n elements in each work-group's local memory.
func Local[T Element](n int) Arg { return plainArg{Space: cl.Local, Type: kernels.TypeOf[T](), Len: n} }
