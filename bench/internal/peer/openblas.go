package peer

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/clnum/clnum/bench/internal/native"
	"github.com/clnum/clnum/bench/internal/parallel"
	"github.com/clnum/clnum/kernels"
)

// openBLASSpin outlasts the 2^28 cycles for which OpenBLAS's idle threads spin. They would slow whatever is timed next.
const openBLASSpin = 150 * time.Millisecond

type openBLAS struct {
	*native.Library
	badGemmt bool
}

// earlyGemmt matches the releases whose gemmt refuses or miscomputes most of its forms.
var earlyGemmt = regexp.MustCompile(`^OpenBLAS 0\.3\.2[2-6]\b`)

func loadOpenBLAS(Settings) (*Peer, error) {
	lib, err := native.Open("openblas", "0")
	if err != nil {
		return nil, err
	}
	time.Sleep(openBLASSpin)
	config := strings.Fields(lib.Text("openblas_get_config"))
	about := fmt.Sprintf("%s, core %s, %d threads",
		strings.Join(config[:min(2, len(config))], " "), lib.Text("openblas_get_corename"), runtime.GOMAXPROCS(0))
	loaded := openBLAS{lib, earlyGemmt.MatchString(about)}
	return &Peer{About: about, OnHost: true, memory: newHostMemory, blas: loaded.plan, lapack: loaded.planLAPACK}, nil
}

func (lib openBLAS) plan(r BLAS, operands []uintptr, m memory) (plan, error) {
	var largest Int
	for _, arg := range r.Args {
		size, _ := arg.(Int)
		largest = max(largest, size)
	}
	return lib.planBatch(r.Batch, int(largest), func(item int) (func(), error) { return lib.bind(r, operands, m.(*hostMemory), item) })
}

// planBatch shares one call among OpenBLAS's threads. It has no batched routines, so a batch is shared among ours.
func (lib openBLAS) planBatch(batch, largestSize int, bind func(item int) (func(), error)) (plan, error) {
	threads := runtime.GOMAXPROCS(0)
	shareBatch := batch >= threads && batch > 1
	if shareBatch {
		threads = 1
	}
	if _, err := lib.Call("openblas_set_num_threads", int32(threads)); err != nil {
		return plan{}, err
	}
	calls := make([]func(), batch)
	for item := range calls {
		var err error
		if calls[item], err = bind(item); err != nil {
			return plan{}, err
		}
	}
	some := func(from, to int) {
		for _, call := range calls[from:to] {
			call()
		}
	}
	return plan{
		call: func() error {
			if shareBatch {
				parallel.Ranges(len(calls), some)
			} else {
				some(0, len(calls))
			}
			return nil
		},
		release: func() error {
			const tiny = 16 // Far below the sizes at which OpenBLAS wakes its threads.
			if largestSize > tiny {
				time.Sleep(openBLASSpin)
			}
			return nil
		},
	}, nil
}

// bind readies one item of a batch.
func (lib openBLAS) bind(r BLAS, operands []uintptr, m *hostMemory, item int) (func(), error) {
	name, args := r.Name+"_", fortranArgs(r.Args, operands, item)
	result, reduces := r.result()
	var cell unsafe.Pointer
	if reduces {
		cell = m.cell(Array(result), item)
	}
	switch {
	case r.output().Type.IsHalf(), r.Stem == "gemmt" && lib.badGemmt:
		return nil, errors.ErrUnsupported
	case reduces && result.Type == kernels.Float32:
		call, err := native.BindFloat[float32](lib.Library, name, args...)
		return func() { *(*float32)(cell) = call() }, err
	case reduces && result.Type == kernels.Float64:
		call, err := native.BindFloat[float64](lib.Library, name, args...)
		return func() { *(*float64)(cell) = call() }, err
	case reduces && result.Type == kernels.Int64:
		call, err := lib.Bind(name, args...)
		return func() { *(*int64)(cell) = int64(int32(call())) - 1 }, err
	case reduces: // Compilers disagree on how Fortran returns a complex number.
		for i, arg := range args {
			if n, ok := arg.(*int32); ok {
				args[i] = *n
			}
		}
		name, args = "cblas_"+r.Name+"_sub", append(args, uintptr(cell))
	case r.Stem == "omatcopy":
		args = slices.Insert(args, 0, any(new(byte('C'))))
	case r.Stem == "trttp" || r.Stem == "tpttr":
		const flagLength = 1 // These are LAPACK's, and in Fortran.
		args = append(args, new(int32), flagLength)
	}
	call, err := lib.Bind(name, args...)
	return func() { call() }, err
}

func fortranArgs(given []Arg, operands []uintptr, item int) (args []any) {
	for _, arg := range given {
		switch arg := arg.(type) {
		case Flag:
			args = append(args, new(arg.letter))
		case Int:
			args = append(args, new(int32(arg)))
		case Numbers:
			args = append(args, arg.pointer())
		case Array:
			if args = append(args, arg.address(operands, item)); arg.LD > 0 {
				args = append(args, new(int32(arg.LD)))
			}
		}
	}
	return args
}
