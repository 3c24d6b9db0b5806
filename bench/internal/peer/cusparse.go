package peer

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/clnum/clnum/bench/internal/native"
	"github.com/clnum/clnum/kernels"
)

// Sparse is C = A·B for a square CSR matrix A. Its operands are A's values, row starts and columns, then B and C, row-major.
type Sparse struct {
	Type           kernels.Type
	Order, Entries int
	Columns        int // Of B and C, or 0 if they are vectors.
}

func (Sparse) isRoutine() {}

func loadCuSPARSE(s Settings) (*Peer, error) {
	gpu, lib, err := openCUDA(s.Device, "cusparse", "12")
	if err != nil {
		return nil, err
	}
	version, err := cudaVersion(lib, "cusparseGetProperty")
	if err != nil {
		return nil, err
	}
	return serving("cuSPARSE "+version, gpu.memory, cuSPARSE{lib}.plan), nil
}

type cuSPARSE struct{ *native.Library }

func (lib cuSPARSE) plan(r Sparse, operands []uintptr, m memory) (plan, error) {
	const index32, baseZero, rowMajor, asItIs = int32(2), int32(0), int32(2), int32(0)
	const defaultAlgorithm, forRowMajor = int32(0), int32(6)
	typ := map[kernels.Type]int32{kernels.Float32: 0, kernels.Float64: 1, kernels.Complex64: 4, kernels.Complex128: 5}[r.Type]
	name, dense, transposes, algorithm := "cusparseSpMV", "DnVec", []any{asItIs}, defaultAlgorithm
	if r.Columns > 0 {
		name, dense, transposes, algorithm = "cusparseSpMM", "DnMat", []any{asItIs, asItIs}, forRowMajor
	}

	var err error
	var destructors []func() error
	create := func(kind, destroyed string, args ...any) (object uintptr) {
		if err != nil {
			return 0
		}
		if err = lib.Do("cusparseCreate"+kind, append([]any{&object}, args...)...); err == nil {
			destructors = append(destructors, func() error { return lib.Do("cusparseDestroy"+destroyed, object) })
		}
		return object
	}
	describe := func(operand uintptr) uintptr {
		if r.Columns > 0 {
			return create(dense, dense, r.Order, r.Columns, r.Columns, operand, typ, rowMajor)
		}
		return create(dense, dense, r.Order, operand, typ)
	}
	handle := create("", "")
	a := create("Csr", "SpMat", r.Order, r.Order, r.Entries, operands[1], operands[2], operands[0], index32, index32, baseZero, typ)
	one, zero := Numbers{[]float64{1, 0}, r.Type.IsDouble()}.pointer(), Numbers{[]float64{0, 0}, r.Type.IsDouble()}.pointer()
	args := slices.Clip(slices.Concat([]any{handle}, transposes, []any{one, a, describe(operands[3]), zero, describe(operands[4]), typ, algorithm}))

	// The first call, which is not timed, lets cuSPARSE study the matrix, if it is recent enough to.
	prepared := sync.OnceValues(func() (func() error, error) {
		var bytes int
		if err := lib.Do(name+"_bufferSize", append(args, &bytes)...); err != nil {
			return nil, err
		}
		work, err := m.alloc(max(bytes, 1))
		if err != nil {
			return nil, err
		}
		if err := lib.Do(name+"_preprocess", append(args, work)...); err != nil && !errors.Is(err, errors.ErrUnsupported) {
			return nil, err
		}
		return lib.BindStatus(name, append(args, work)...)
	})
	return plan{
		call: func() error {
			call, err := prepared()
			if err != nil {
				return err
			}
			return call()
		},
		release: func() (err error) {
			for _, destroy := range slices.Backward(destructors) {
				err = cmp.Or(destroy(), err)
			}
			return err
		},
	}, err
}
