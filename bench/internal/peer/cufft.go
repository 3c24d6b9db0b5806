package peer

import (
	"errors"
	"sync"

	"github.com/clnum/clnum/bench/internal/native"
)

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
	return &Peer{
		About: "cuFFT " + version, memory: gpu.memory, ffts: []FFTKind{ComplexFFT, RealFFT, CircularFFT},
		fft: func(r FFT, operands []uintptr) (plan, error) {
			if r.Kind == CircularFFT {
				return cuFFT{lib}.convolution(s, r, operands[2], operands[0], operands[1])
			}
			return cuFFT{lib}.plan(r, operands[1], operands[0])
		},
	}, nil
}

func (lib cuFFT) plan(r FFT, dst, src uintptr) (plan, error) {
	const c2c, r2c, c2r, double = 0x29, 0x2a, 0x2c, 0x40
	kind, names, direction := int32(c2c), [2]string{"C2C", "Z2Z"}, []any{r.sign()}
	if r.Kind == RealFFT {
		if kind, names, direction = r2c, [2]string{"R2C", "D2Z"}, nil; r.Inverse {
			kind, names = c2r, [2]string{"C2R", "Z2D"}
		}
	}
	name := names[0]
	if r.Type.IsDouble() {
		kind, name = kind+double, names[1]
	}
	shape, in, out := r.planMany()
	var handle int32
	if err := lib.Do("cufftPlanMany", &handle, int32(len(r.Shape)), shape,
		null, int32(1), in, null, int32(1), out, kind, int32(r.Batch)); err != nil {
		return plan{}, err
	}
	call, err := lib.BindStatus("cufftExec"+name, append([]any{handle, src, dst}, direction...)...)
	return plan{call: call, release: func() error { return lib.Do("cufftDestroy", handle) }}, err
}

// convolution transforms, multiplies by the filter's spectrum with cuBLAS, and transforms back. The first call, which
// is not timed, replaces the filter by that spectrum.
func (lib cuFFT) convolution(s Settings, r FFT, dst, src, filter uintptr) (plan, error) {
	const left = int32(0)
	_, blas, err := openCUDA(s.Device, "cublas", "13", "12")
	if err != nil {
		return plan{}, err
	}
	var handle uintptr
	if err := blas.Do("cublasCreate_v2", &handle); err != nil {
		return plan{}, err
	}
	one, back := r, r
	one.Batch, back.Inverse = 1, true
	_, n, _ := r.planMany()
	spectrum, spectrumErr := lib.plan(one, filter, filter)
	forward, forwardErr := lib.plan(r, dst, src)
	inverse, inverseErr := lib.plan(back, dst, dst)
	prefix := "cublasC"
	if r.Type.IsDouble() {
		prefix = "cublasZ"
	}
	multiply, multiplyErr := blas.BindStatus(prefix+"dgmm", handle, left, n, int32(r.Batch), dst, n, filter, int32(1), dst, n)
	prepare := sync.OnceValue(func() error {
		scale := Numbers{[]float64{1 / float64(n), 0}, r.Type.IsDouble()}.pointer()
		return errors.Join(spectrum.call(), blas.Do(prefix+"scal_v2", handle, n, scale, filter, int32(1)))
	})
	return plan{
		note: "with cuBLAS's dgmm between two transforms",
		call: func() error { return errors.Join(prepare(), forward.call(), multiply(), inverse.call()) },
		release: func() error {
			err := blas.Do("cublasDestroy_v2", handle)
			for _, p := range [...]plan{spectrum, forward, inverse} {
				if p.release != nil {
					err = errors.Join(err, p.release())
				}
			}
			return err
		},
	}, errors.Join(spectrumErr, forwardErr, inverseErr, multiplyErr)
}
