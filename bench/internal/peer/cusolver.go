package peer

import (
	"errors"
	"slices"
	"strings"

	"github.com/clnum/clnum/bench/internal/native"
)

// cuSOLVERCalls has the steps of each routine. A matrix stands for its leading dimension too. After a bar come the
// arguments of the function that gives the size of the workspace.
var cuSOLVERCalls = map[string][]string{
	"getrf": {cuGetrf}, "getrs": {cuGetrs}, "gesv": {cuGetrf, cuGetrs},
	"potrf": {cuPotrf}, "potrs": {cuPotrs}, "posv": {cuPotrf, cuPotrs},
	"potri": {"potri uplo n a work lwork info | uplo n a"},
	"geqrf": {"geqrf m n a tau work lwork info | m n a"},
	"orgqr": {"orgqr m n n a tau work lwork info | m n n a tau"},
	"ormqr": {"ormqr left trans m k n a tau b work lwork info | left trans m k n a tau b"},
	"syev":  {"syevd jobz uplo n a values work lwork info | jobz uplo n a values"},
	"gesvd": {"gesvd job job m n a values u vt work lwork null info | m n"},
}

// cuSOLVERBatches is the same for a batch, in which a matrix stands for a table of addresses. Its LU is in cuBLAS.
var cuSOLVERBatches = map[string][]string{
	"getrf": {cuGetrfBatched}, "getrs": {cuGetrsBatched}, "gesv": {cuGetrfBatched, cuGetrsBatched},
	"potrf": {cuPotrfBatched}, "potrs": {cuPotrsBatched}, "posv": {cuPotrfBatched, cuPotrsBatched},
}

const (
	cuGetrf, cuGetrs = "getrf m n a work pivots info | m n a", "getrs trans n k a pivots b info"
	cuPotrf, cuPotrs = "potrf uplo n a work lwork info | uplo n a", "potrs uplo n k a b info"

	cuGetrfBatched, cuGetrsBatched = "getrfBatched n a pivots info batch", "getrsBatched trans n k a pivots b hostInfo batch"
	cuPotrfBatched, cuPotrsBatched = "potrfBatched uplo n a info batch", "potrsBatched uplo n k a b info batch"
)

// cudaLibrary is one whose functions take a handle first, and whose names start alike.
type cudaLibrary struct {
	*native.Library
	prefix string
	handle uintptr
}

type cuSOLVER struct{ dense, blas cudaLibrary }

func loadCuSOLVER(s Settings) (*Peer, error) {
	gpu, lib, err := openCUDA(s.Device, "cusolver", "12", "11")
	if err != nil {
		return nil, err
	}
	version, err := cudaVersion(lib, "cusolverGetProperty")
	if err != nil {
		return nil, err
	}
	_, blas, err := openCuBLAS(s)
	if err != nil {
		return nil, err
	}
	c := &cuSOLVER{cudaLibrary{Library: lib, prefix: "cusolverDn"}, cudaLibrary{blas.Library, "cublas", blas.handle}}
	if err := gpu.within(func() error { return lib.Do("cusolverDnCreate", &c.dense.handle) }); err != nil {
		return nil, errors.Join(err, gpu.within(blas.destroy))
	}
	return &Peer{
		About: "cuSOLVER " + version + ", default math mode", memory: gpu.memory, lapack: c.plan,
		unload: func() error {
			return gpu.within(func() error { return errors.Join(lib.Do("cusolverDnDestroy", c.dense.handle), blas.destroy()) })
		},
	}, nil
}

func (c *cuSOLVER) plan(r LAPACK, operands []uintptr, m memory) (p plan, err error) {
	steps := cuSOLVERCalls[r.Stem]
	if r.Batch > 1 {
		steps = cuSOLVERBatches[r.Stem]
	}
	switch {
	case steps == nil, r.Stem == "gesvd" && r.M < r.N, r.Batch > 1 && (r.M != r.N || r.K > 1 && slices.Contains(steps, cuPotrsBatched)):
		return p, errors.ErrUnsupported
	case r.Batch > 1:
		if operands, err = matrixTables(r, operands, m); err != nil {
			return p, err
		}
	}
	calls := make([]func() error, len(steps))
	for i, step := range steps {
		lib := c.dense
		if step == cuGetrfBatched || step == cuGetrsBatched {
			lib = c.blas
		}
		if calls[i], err = lib.bind(r, step, operands, m); err != nil {
			return p, err
		}
	}
	p.call = func() error {
		for _, call := range calls {
			if err := call(); err != nil {
				return err
			}
		}
		return nil
	}
	return p, nil
}

// matrixTables returns the operands with a table of addresses in place of each matrix.
func matrixTables(r LAPACK, operands []uintptr, m memory) ([]uintptr, error) {
	matrices := BLAS{Batch: r.Batch}
	for _, array := range r.Arrays {
		if array.LD > 0 {
			matrices.Args = append(matrices.Args, array)
		}
	}
	tables, err := pointerTables(matrices, operands, m)
	if pivots, ok := r.Arrays["pivots"]; ok && err == nil {
		tables[pivots.Operand] = operands[pivots.Operand]
	}
	return tables, err
}

// bind readies one step, with the workspace that it asks for.
func (lib cudaLibrary) bind(r LAPACK, step string, operands []uintptr, m memory) (func() error, error) {
	step, query, asks := strings.Cut(step, "|")
	routine, names := r.call(step)
	routine = lib.prefix + capital(routine)
	own := map[string]any{"null": null, "hostInfo": new(int32)}
	argsOf := func(names []string) []any {
		args := []any{lib.handle}
		for _, name := range names {
			if arg, ok := own[name]; ok {
				args = append(args, arg)
			} else {
				args = append(args, cuBLASArgs(BLAS{Type: r.Type, Args: []Arg{r.arg(name)}}, operands, false)...)
			}
		}
		return args
	}
	var lwork int32
	if asks {
		if err := lib.Do(routine+"_bufferSize", append(argsOf(strings.Fields(query)), &lwork)...); err != nil {
			return nil, err
		}
	}
	work, err := m.alloc(max(int(lwork), 1) * r.Type.Size())
	if err != nil {
		return nil, err
	}
	const statusBytes = 4
	info, err := m.alloc(r.Batch * statusBytes)
	if err != nil {
		return nil, err
	}
	own["work"], own["lwork"], own["info"] = work, lwork, info
	return lib.BindStatus(routine, argsOf(names)...)
}
