package peer

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/clnum/clnum/bench/internal/native"
	"github.com/clnum/clnum/kernels"
)

type cuBLAS struct {
	*native.Library
	handle uintptr
}

func openCuBLAS(s Settings) (cuda, *cuBLAS, error) {
	gpu, lib, err := openCUDA(s.Device, "cublas", "13", "12")
	if err != nil {
		return gpu, nil, err
	}
	c := &cuBLAS{Library: lib}
	return gpu, c, gpu.within(func() error { return lib.Do("cublasCreate_v2", &c.handle) })
}

func (c *cuBLAS) destroy() error { return c.Do("cublasDestroy_v2", c.handle) }

func loadCuBLAS(s Settings) (*Peer, error) {
	gpu, c, err := openCuBLAS(s)
	if err != nil {
		return nil, err
	}
	version, err := cudaVersion(c.Library, "cublasGetProperty")
	if err != nil {
		return nil, errors.Join(err, gpu.within(c.destroy))
	}
	return &Peer{
		About:  "cuBLAS " + version + ", default math mode (TF32 off)",
		memory: gpu.memory,
		blas:   c.plan,
		unload: func() error { return gpu.within(c.destroy) },
	}, nil
}

func (c *cuBLAS) plan(r BLAS, operands []uintptr, m memory) (p plan, err error) {
	// Scalars come from the host, and the result of a reduction stays on the device.
	var pointerMode int32
	if _, reduces := r.result(); reduces {
		pointerMode = 1
	}
	if err := c.Do("cublasSetPointerMode_v2", c.handle, pointerMode); err != nil {
		return p, err
	}
	if r, err = asCuBLAS(r); err != nil {
		return p, err
	}
	strided := r.Batch > 1 && r.Stem != "trsm"
	if r.Batch > 1 && !strided {
		if operands, err = pointerTables(r, operands, m); err != nil {
			return p, err
		}
	}
	args := append([]any{c.handle}, cuBLASArgs(r, operands, strided)...)
	p.call, err = c.BindStatus(cuBLASName(r, strided), args...)
	p.settle = r.widenIndex(1)
	return p, err
}

// asCuBLAS restates the calls that cuBLAS takes in another form.
func asCuBLAS(r BLAS) (BLAS, error) {
	a := r.Args
	switch r.Stem {
	case "trmm": // It works in place when its output is B.
		r.Args = append(slices.Clone(a), r.output())
	case "gemmt": // syrkx gives a triangle of A·Bᵀ or of Aᵀ·B.
		if pair := [2]Arg(a[1:3]); pair != [2]Arg{plain, transposed} && pair != [2]Arg{transposed, plain} {
			return r, errors.ErrUnsupported
		}
		r.Name, r.Args = r.Name[:1]+"syrkx", slices.Concat(a[:2], a[3:])
	case "omatcopy": // geam takes the sizes of its output, and does not read B when beta is 0.
		op, m, n, alpha, source, out := a[0], a[1], a[2], a[3].(Numbers), a[4], a[5]
		if op != plain {
			m, n = n, m
		}
		zero := Numbers{make([]float64, len(alpha.Parts)), alpha.Double}
		r.Name, r.Args = r.Name[:1]+"geam", []Arg{op, plain, m, n, alpha, source, zero, out, out}
	}
	return r, nil
}

func cuBLASName(r BLAS, strided bool) string {
	name, suffix := capital(r.Name), ""
	if r.Type.IsHalf() {
		name, suffix = "Gemm", "Ex"
	}
	switch {
	case strided:
		name += "StridedBatched"
	case r.Batch > 1:
		name += "Batched"
	case suffix == "" && !slices.Contains([]string{"geam", "omatcopy", "dgmm", "gemmt", "trttp", "tpttr"}, r.Stem):
		suffix = "_v2"
	}
	return "cublas" + name + suffix
}

func cuBLASArgs(r BLAS, operands []uintptr, strided bool) (args []any) {
	const float32Sums, defaultAlgorithm = int32(68), int32(-1)
	dataTypes := map[kernels.Type]int32{kernels.Float32: 0, kernels.Float16: 2, kernels.BFloat16: 14}
	for _, arg := range r.Args {
		switch arg := arg.(type) {
		case Flag:
			args = append(args, arg.cuBLAS)
		case Int:
			args = append(args, int32(arg))
		case Numbers:
			args = append(args, arg.pointer())
		case Array:
			if args = append(args, operands[arg.Operand]); r.Type.IsHalf() {
				args = append(args, dataTypes[arg.Type])
			}
			if arg.LD > 0 {
				args = append(args, int32(arg.LD))
			}
			if strided {
				args = append(args, arg.Stride)
			}
		case Result:
			args = append(args, operands[arg.Operand])
		}
	}
	if r.Batch > 1 {
		args = append(args, int32(r.Batch))
	}
	if r.Type.IsHalf() {
		args = append(args, float32Sums, defaultAlgorithm)
	}
	return args
}

// pointerTables puts the addresses of each array's items on the device, and returns those of the tables.
func pointerTables(r BLAS, operands []uintptr, m memory) (tables []uintptr, err error) {
	tables = make([]uintptr, len(operands))
	next := len(operands)
	for _, arg := range r.Args {
		array, ok := arg.(Array)
		if !ok {
			continue
		}
		var table []byte
		for item := range r.Batch {
			table = binary.NativeEndian.AppendUint64(table, uint64(array.address(operands, item)))
		}
		if tables[array.Operand], err = m.alloc(len(table)); err != nil {
			return nil, err
		}
		if err := m.write(next, table); err != nil {
			return nil, err
		}
		next++
	}
	return tables, nil
}
