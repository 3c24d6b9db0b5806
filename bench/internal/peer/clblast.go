package peer

import (
	"errors"
	"slices"
	"strings"

	"github.com/clnum/clnum/bench/internal/native"
)

// clBlastLacks are the routines that CLBlast declares, but does not implement.
var clBlastLacks = []string{"rot", "rotm", "tbsv", "tpsv"}

func loadCLBlast(s Settings) (*Peer, error) {
	cl, err := borrowOpenCL(s.Device)
	if err != nil {
		return nil, err
	}
	lib, err := native.Open("clblast", "1")
	if err != nil {
		return nil, err
	}
	return &Peer{
		About:  lib.File + ", with its shipped tuning",
		memory: cl.memory,
		blas: func(r BLAS, operands []uintptr, _ memory) (plan, error) {
			// Its float16 product also sums in float16, which is other work.
			if r.Type.IsHalf() || slices.Contains(clBlastLacks, r.Stem) {
				return plan{}, errors.ErrUnsupported
			}
			name, args := clBlastCall(r, operands)
			call, err := lib.BindStatus(name, append(args, new(cl.queue), null)...)
			return plan{call: call, settle: r.widenIndex(0)}, err
		},
		// Its programs are cached by the address of their context, which a later context may reuse.
		unload: func() error { return lib.Do("CLBlastClearCache") },
	}, nil
}

func clBlastCall(r BLAS, operands []uintptr) (name string, args []any) {
	const columnMajor, offset = int32(102), 0
	name = "CLBlast" + capital(r.Name)
	if rest, ok := strings.CutPrefix(r.Name, "i"); ok {
		name = "CLBlasti" + capital(rest)
	}
	// Levels 2 and 3 start with a flag or with two sizes.
	_, flag := r.Args[0].(Flag)
	if _, size := r.Args[1].(Int); flag || size {
		args = []any{columnMajor}
	}
	for _, arg := range r.Args {
		switch arg := arg.(type) {
		case Flag:
			args = append(args, arg.clBlast)
		case Int:
			args = append(args, int(arg))
		case Numbers:
			args = append(args, arg.value())
		case Array:
			if args = append(args, operands[arg.Operand], offset); arg.LD > 0 {
				args = append(args, arg.LD)
			}
			if r.Batch > 1 {
				args = append(args, arg.Stride)
			}
		case Result:
			args = slices.Insert(args, 1, any(operands[arg.Operand]), offset)
		}
	}
	if r.Batch > 1 {
		return name + "StridedBatched", append(args, r.Batch)
	}
	return name, args
}
