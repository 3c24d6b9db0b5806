package peer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/clnum/clnum/bench/internal/native"
)

type clFFT struct {
	*native.Library
	cl openCL
}

func loadCLFFT(s Settings) (*Peer, error) {
	cl, err := borrowOpenCL(s.Device)
	if err != nil {
		return nil, err
	}
	lib, err := native.Open("clFFT", "2")
	if err != nil {
		return nil, err
	}
	var setup struct {
		major, minor, patch uint32
		_                   uint64 // Debugging flags.
	}
	if err := lib.Do("clfftGetVersion", &setup.major, &setup.minor, &setup.patch); err != nil {
		return nil, err
	}
	if err := lib.Do("clfftSetup", &setup); err != nil {
		return nil, err
	}
	return &Peer{
		About:  fmt.Sprintf("clFFT %d.%d.%d", setup.major, setup.minor, setup.patch),
		memory: cl.memory,
		fft:    clFFT{lib, cl}.plan,
		ffts:   []FFTKind{ComplexFFT},
		unload: func() error { return lib.Do("clfftTeardown") },
	}, nil
}

func (lib clFFT) plan(r FFT, operands []uintptr) (plan, error) {
	const (
		single, double = int32(1), int32(2)
		outOfPlace     = int32(2)
		notImplemented = native.Status(4097)
		oneQueue       = int32(1)
		noEvents       = int32(0)
	)
	lengths := slices.Clone(r.Shape)
	slices.Reverse(lengths) // It wants the fastest axis first.
	var handle uintptr
	err := lib.Do("clfftCreateDefaultPlan", &handle, lib.cl.context, int32(len(lengths)), &lengths[0])
	if errors.Is(err, notImplemented) {
		return plan{}, errors.New("it does not support this shape")
	}
	if err != nil {
		return plan{}, err
	}
	p := plan{release: func() error { return lib.Do("clfftDestroyPlan", &handle) }}
	precision := single
	if r.Type.IsDouble() {
		precision = double
	}
	queue := new(lib.cl.queue)
	if err := errors.Join(
		lib.Do("clfftSetPlanPrecision", handle, precision),
		lib.Do("clfftSetResultLocation", handle, outOfPlace),
		lib.Do("clfftSetPlanBatchSize", handle, r.Batch),
		lib.Do("clfftSetPlanScale", handle, r.sign(), float32(1)),
		lib.Do("clfftBakePlan", handle, oneQueue, queue, null, null),
	); err != nil {
		return p, err
	}
	p.call, err = lib.BindStatus("clfftEnqueueTransform",
		handle, r.sign(), oneQueue, queue, noEvents, null, null, new(operands[0]), new(operands[1]), null)
	return p, err
}
