package peer

func loadCuBLAS(s Settings) (*Peer, error) {
	gpu, lib, err := openCUDA(s.Device, "cublas", "13", "12")
	if err != nil {
		return nil, err
	}
	version, err := cudaVersion(lib, "cublasGetProperty")
	if err != nil {
		return nil, err
	}
	var handle uintptr
	if err := gpu.within(func() error { return lib.Do("cublasCreate_v2", &handle) }); err != nil {
		return nil, err
	}
	return &Peer{
		About:  "cuBLAS " + version + ", default math mode (TF32 off)",
		memory: gpu.memory,
		blas: func(r BLAS, operands []uintptr) (plan, error) {
			name, args := cuBLASCall(handle, r, operands)
			call, err := lib.BindStatus(name, args...)
			return plan{call: call}, err
		},
		unload: func() error { return gpu.within(func() error { return lib.Do("cublasDestroy_v2", handle) }) },
	}, nil
}

func cuBLASCall(handle uintptr, r BLAS, operands []uintptr) (name string, args []any) {
	name, args = "cublas"+letter(r.Type)+r.Name, []any{handle}
	for _, arg := range r.Args {
		switch arg := arg.(type) {
		case Flag:
			args = append(args, arg.cuBLAS)
		case Int:
			args = append(args, int32(arg))
		case Scalar:
			args = append(args, arg.pointer(r.Type))
		case Matrix:
			if args = append(args, operands[arg.Operand], int32(arg.LD)); r.Batch > 1 {
				args = append(args, arg.Stride)
			}
		}
	}
	if r.Batch > 1 {
		return name + "StridedBatched", append(args, int32(r.Batch))
	}
	return name + "_v2", args
}
