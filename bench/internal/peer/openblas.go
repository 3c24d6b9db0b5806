package peer

import (
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/clnum/clnum/bench/internal/native"
	"github.com/clnum/clnum/bench/internal/parallel"
)

// openBLASSpin outlasts the 2^28 cycles for which OpenBLAS's idle threads spin. They would slow whatever is timed next.
const openBLASSpin = 150 * time.Millisecond

type openBLAS struct{ *native.Library }

func loadOpenBLAS(Settings) (*Peer, error) {
	lib, err := native.Open("openblas", "0")
	if err != nil {
		return nil, err
	}
	time.Sleep(openBLASSpin)
	config := strings.Fields(lib.Text("openblas_get_config"))
	about := fmt.Sprintf("%s, core %s, %d threads",
		strings.Join(config[:min(2, len(config))], " "), lib.Text("openblas_get_corename"), runtime.GOMAXPROCS(0))
	return &Peer{About: about, OnHost: true, memory: newHostMemory, blas: openBLAS{lib}.plan}, nil
}

// plan shares one call among OpenBLAS's threads. It has no batched routines, so a batch is shared among ours.
func (lib openBLAS) plan(r BLAS, operands []uintptr) (plan, error) {
	threads := runtime.GOMAXPROCS(0)
	shareBatch := r.Batch >= threads && r.Batch > 1
	if shareBatch {
		threads = 1
	}
	if _, err := lib.Call("openblas_set_num_threads", int32(threads)); err != nil {
		return plan{}, err
	}
	calls := make([]func() uintptr, r.Batch)
	for item := range calls {
		var err error
		if calls[item], err = lib.Bind(strings.ToLower(letter(r.Type))+r.Name+"_", fortranArgs(r, operands, item)...); err != nil {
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
			time.Sleep(openBLASSpin)
			return nil
		},
	}, nil
}

func fortranArgs(r BLAS, operands []uintptr, item int) (args []any) {
	for _, arg := range r.Args {
		switch arg := arg.(type) {
		case Flag:
			args = append(args, new(arg.letter))
		case Int:
			args = append(args, new(int32(arg)))
		case Scalar:
			args = append(args, arg.pointer(r.Type))
		case Matrix:
			args = append(args, operands[arg.Operand]+uintptr(item*arg.Stride*r.Type.Size()), new(int32(arg.LD)))
		}
	}
	return args
}
