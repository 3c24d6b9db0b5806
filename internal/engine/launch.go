package engine

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"unsafe"

	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/kernels"
)

// Arg is one argument of a kernel.
type Arg struct {
	argument
	buffer *Buffer
	write  bool
}

// argument is what the driver is given. A buffer's includes its block's serial
// number, because drivers reuse the handles of released buffers.
type argument struct {
	bytes  [cl.MaxArgBytes]byte
	size   int // Negative for so many bytes of local memory.
	serial uint64
}

// In passes a buffer that the kernel only reads. A nil buffer passes a null pointer.
func In(b *Buffer) Arg { return Arg{argument: Value(uint64(0)).argument, buffer: b} }

// Out passes a buffer that the kernel writes, and may read.
func Out(b *Buffer) Arg {
	arg := In(b)
	arg.write = true
	return arg
}

// Value passes v. The arrays are OpenCL's long2, long4, long8, int4 and int8.
func Value[V kernels.Element | [2]int | [4]int | [8]int | [4]int32 | [8]int32](v V) Arg {
	var arg Arg
	arg.size = copy(arg.bytes[:], unsafe.Slice((*byte)(unsafe.Pointer(&v)), unsafe.Sizeof(v)))
	return arg
}

// Long passes v as a long.
func Long(v int) Arg { return Value(int64(v)) }

// Int passes v, which the caller knows to fit, as an int.
func Int(v int) Arg { return Value(int32(v)) }

// Bool passes v as an int.
func Bool(v bool) Arg {
	if v {
		return Int(1)
	}
	return Int(0)
}

// Grid is the shape of a launch: Groups work-groups of Size work-items, both
// along dimension 0, which is the only one that every GPU lets grow large.
type Grid struct{ Groups, Size int }

// Launch queues k. It follows earlier calls on other streams that use the same buffers.
func (s *Stream) Launch(k *Kernel, grid Grid, args ...Arg) error {
	if grid.Groups < 0 || grid.Size < 1 {
		return fmt.Errorf("kernel %s cannot run %d work-groups of %d", k.name, grid.Groups, grid.Size)
	}
	if grid.Size > k.MaxGroup {
		return fmt.Errorf("kernel %s needs work-groups of %d, and the limit is %d", k.name, grid.Size, k.MaxGroup)
	}
	if grid.Groups > math.MaxInt32 {
		return fmt.Errorf("kernel %s needs %d work-groups, and the limit is %d", k.name, grid.Groups, math.MaxInt32)
	}
	if grid.Groups == 0 {
		return nil
	}
	return s.launch(k, cl.Range{Axes: 1, Items: [3]int{grid.Groups * grid.Size}, Group: [3]int{grid.Size}}, args)
}

func (s *Stream) launch(k *Kernel, r cl.Range, args []Arg) error {
	defer runtime.KeepAlive(k) // See [Device.NewKernel].
	err := s.enqueue(args, func(q cl.Queue) error {
		if err := k.setArgs(args); err != nil {
			return err
		}
		return q.Launch(k.handle, r, s.timed(k.name, 0))
	})
	if err != nil {
		return fmt.Errorf("kernel %s: %w", k.name, err)
	}
	s.dev.Launches.Add(1)
	return nil
}

func (k *Kernel) setArgs(args []Arg) error {
	if len(k.set) != len(args) {
		k.set = make([]argument, len(args))
	}
	for i := range args {
		arg := args[i].argument
		if b := args[i].buffer; b != nil {
			arg = Value(uint64(b.block.mem)).argument
			arg.serial = b.block.serial
		}
		if arg == k.set[i] {
			continue
		}
		k.set[i] = argument{}
		var err error
		if arg.size < 0 {
			err = k.handle.SetLocal(i, -arg.size)
		} else {
			err = k.handle.SetArg(i, arg.bytes[:arg.size])
		}
		if errors.Is(err, cl.InvalidArgSize) {
			err = fmt.Errorf("the kernel takes a value of another size: %w", err)
		}
		if err != nil {
			return fmt.Errorf("argument %d: %w", i, err)
		}
		k.set[i] = arg
	}
	return nil
}
