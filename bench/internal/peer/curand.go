package peer

import (
	"github.com/clnum/clnum/kernels"
)

// Random fills its one operand with N numbers.
type Random struct {
	Name       string // As in the name of cuRAND's function: Uniform, Normal, LogNormal or Poisson, or nothing for bits.
	Type       kernels.Type
	N          int
	Parameters []any // As that function takes them, after the count.
}

func (Random) isRoutine() {}

func loadCuRAND(s Settings) (*Peer, error) {
	gpu, lib, err := openCUDA(s.Device, "curand", "10")
	if err != nil {
		return nil, err
	}
	version, err := cudaVersion(lib, "curandGetProperty")
	if err != nil {
		return nil, err
	}
	return serving("cuRAND "+version+", Philox4x32-10", gpu.memory, func(r Random, operands []uintptr, _ memory) (plan, error) {
		const philox = int32(161)
		var generator uintptr
		if err := lib.Do("curandCreateGenerator", &generator, philox); err != nil {
			return plan{}, err
		}
		name := "curandGenerate" + r.Name
		if r.Type.IsDouble() {
			name += "Double"
		}
		call, err := lib.BindStatus(name, append([]any{generator, operands[0], r.N}, r.Parameters...)...)
		return plan{call: call, release: func() error { return lib.Do("curandDestroyGenerator", generator) }}, err
	}), nil
}
