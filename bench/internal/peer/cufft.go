package peer

import "github.com/clnum/clnum/bench/internal/native"

type cuFFT struct{ *native.Library }

func loadCuFFT(s Settings) (*Peer, error) {
	gpu, lib, err := openCUDA(s.Device, "cufft", "12", "11")
	if err != nil {
		return nil, err
	}
	version, err := cudaVersion(lib, "cufftGetProperty")
	if err != nil {
		return nil, err
	}
	return &Peer{About: "cuFFT " + version, memory: gpu.memory, fft: cuFFT{lib}.plan}, nil
}

func (lib cuFFT) plan(r FFT, operands []uintptr) (plan, error) {
	const c2c, z2z = int32(0x29), int32(0x69)
	kind, execute := c2c, "cufftExecC2C"
	if r.Type.IsDouble() {
		kind, execute = z2z, "cufftExecZ2Z"
	}
	shape, distance := r.planMany()
	var handle int32
	if err := lib.Do("cufftPlanMany", &handle, int32(len(r.Shape)), shape,
		null, int32(1), distance, null, int32(1), distance, kind, int32(r.Batch)); err != nil {
		return plan{}, err
	}
	call, err := lib.BindStatus(execute, handle, operands[0], operands[1], r.sign())
	return plan{call: call, release: func() error { return lib.Do("cufftDestroy", handle) }}, err
}
