package peer

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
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
		ffts:   []FFTKind{ComplexFFT, RealFFT, CosineFFT, SineFFT},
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

// fftwPlanner returns the function that plans r, and its arguments between the output and the flags.
func fftwPlanner(r FFT) (name string, args []any) {
	switch {
	case r.Kind == ComplexFFT:
		return "plan_many_dft", []any{r.sign()}
	case r.Kind == RealFFT && r.Inverse:
		return "plan_many_dft_c2r", nil
	case r.Kind == RealFFT:
		return "plan_many_dft_r2c", nil
	}
	const cosines, sines = 3, 7 // Each is followed by types 3, 2 and 4.
	kind := [...]int32{1: 0, 2, 1, 3}[r.TrigType] + map[FFTKind]int32{CosineFFT: cosines, SineFFT: sines}[r.Kind]
	return "plan_many_r2r", []any{&slices.Repeat([]int32{kind}, len(r.Shape))[0]}
}

func (f fftw) plan(r FFT, operands []uintptr) (plan, error) {
	const measure = int32(0)
	shape, in, out := r.planMany()
	name, last := fftwPlanner(r)
	args := []any{int32(len(r.Shape)), shape, int32(r.Batch), operands[0], null, int32(1), in, operands[1], null, int32(1), out}
	start := time.Now()
	handle, err := f.Call(f.prefix+name, slices.Concat(args, last, []any{measure})...)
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
