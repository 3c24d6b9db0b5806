package peer

import (
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/clnum/clnum/bench/internal/native"
)

// fftw is the library of one precision.
type fftw struct {
	*native.Library
	prefix   string
	threads  int
	planTime time.Duration
}

func loadFFTW(s Settings) (*Peer, error) {
	double, err := openFFTW("fftw3", "fftw_", s.PlanTime)
	if err != nil {
		return nil, err
	}
	single, singleErr := openFFTW("fftw3f", "fftwf_", s.PlanTime)
	return &Peer{
		About:  fmt.Sprintf("%s, %d threads, plans measured for up to %v", double.File, double.threads, s.PlanTime),
		OnHost: true,
		memory: newHostMemory,
		fft: func(r FFT, operands []uintptr) (plan, error) {
			if r.Type.IsDouble() {
				return double.plan(r, operands)
			}
			if singleErr != nil {
				return plan{}, singleErr
			}
			return single.plan(r, operands)
		},
	}, nil
}

func openFFTW(name, prefix string, planTime time.Duration) (fftw, error) {
	lib, err := native.Open(name, "3")
	if err != nil {
		return fftw{}, err
	}
	f := fftw{Library: lib, prefix: prefix, threads: 1, planTime: planTime}
	// Threads are a library of their own, except on Windows.
	if separate, err := native.Open(name+"_threads", "3"); err == nil {
		lib = separate
	}
	if ok, err := lib.Call(prefix + "init_threads"); err == nil && int32(ok) != 0 {
		f.threads = runtime.GOMAXPROCS(0)
		if _, err := lib.Call(prefix+"plan_with_nthreads", int32(f.threads)); err != nil {
			return fftw{}, err
		}
	}
	_, err = f.Call(prefix+"set_timelimit", planTime.Seconds())
	return f, err
}

func (f fftw) plan(r FFT, operands []uintptr) (plan, error) {
	const measure = int32(0)
	shape, distance := r.planMany()
	start := time.Now()
	handle, err := f.Call(f.prefix+"plan_many_dft", int32(len(r.Shape)), shape, int32(r.Batch),
		operands[0], null, int32(1), distance, operands[1], null, int32(1), distance, r.sign(), measure)
	if err != nil {
		return plan{}, err
	}
	if handle == null {
		return plan{}, errors.New("it found no plan")
	}
	p := plan{release: func() error {
		_, err := f.Call(f.prefix+"destroy_plan", handle)
		return err
	}}
	if time.Since(start) >= f.planTime {
		p.note = "planning ran out of time, so the plan may not be its best"
	}
	execute, err := f.Bind(f.prefix+"execute", handle)
	p.call = func() error {
		execute()
		return nil
	}
	return p, err
}
