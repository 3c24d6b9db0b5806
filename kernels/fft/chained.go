package fft

import "github.com/clnum/clnum/kernels"

// finishedWord is where the counts of signals start in a chained kernel's progress. The ticket before them, which every
// group draws, has a cache line to itself.
const finishedWord = 32

// Chains is that of the variants that launch each pass.
func (setting) Chains(*Pass) bool { return false }

func (v registers) Chains(whole *Pass) bool {
	plain := func(e *End) bool { return e.Step == NoStep && !e.Bounded() && e.Stride == 1 }
	if v.params["LAG_KIB"] == 0 || !plain(&whole.In) || !plain(&whole.Out) || whole.Filtered() {
		return false
	}
	lengths := v.Split(whole)
	return len(lengths) == 2 && lengths[0] == lengths[1]
}

// chainedKernel returns the kernel of registers_chained.cl.
func (v registers) chainedKernel(whole *Pass) (Kernel, error) {
	side := v.Split(whole)[0]
	first := Pass{
		Points: side, Counts: [...]int{side, 1, 1, 1},
		In:  End{Stride: side, Batch: [BatchDims]int{1}},
		Out: End{Access: Access{Step: Twiddle}, Stride: 1, Batch: [BatchDims]int{side}},
	}
	k, err := v.kernelOf(&first, "fft/registers_chained.cl", kernels.Params{
		"BATCH_DIMS": whole.batchDims(), "CHAINED": 1, "PTX": bit(v.target.Arch == kernels.Hopper), "FINISHED": finishedWord,
	})
	if err != nil {
		return k, err
	}
	k.Program.Name += "/chained"
	k.Stretches, k.SignalsPerGroup = 2*ceilDiv(side, k.SignalsPerGroup), 1
	// A known-answer check takes two signals.
	k.Progress = finishedWord + max(whole.Signals(), 2)
	k.Extra = []int{ceilDiv(v.params["LAG_KIB"]<<10, whole.Length()*v.typ.Size())}
	return k, nil
}
