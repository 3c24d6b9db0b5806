package peer

import "github.com/clnum/clnum/bench/internal/native"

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
		blas: func(r BLAS, operands []uintptr) (plan, error) {
			name, args := clBlastCall(r, operands)
			call, err := lib.BindStatus(name, append(args, new(cl.queue), null)...)
			return plan{call: call}, err
		},
		// Its programs are cached by the address of their context, which a later context may reuse.
		unload: func() error { return lib.Do("CLBlastClearCache") },
	}, nil
}

func clBlastCall(r BLAS, operands []uintptr) (name string, args []any) {
	const columnMajor, offset = int32(102), 0
	name, args = "CLBlast"+letter(r.Type)+r.Name, []any{columnMajor}
	for _, arg := range r.Args {
		switch arg := arg.(type) {
		case Flag:
			args = append(args, arg.clBlast)
		case Int:
			args = append(args, int(arg))
		case Scalar:
			args = append(args, arg.value(r.Type))
		case Matrix:
			if args = append(args, operands[arg.Operand], offset, arg.LD); r.Batch > 1 {
				args = append(args, arg.Stride)
			}
		}
	}
	if r.Batch > 1 {
		return name + "StridedBatched", append(args, r.Batch)
	}
	return name, args
}
