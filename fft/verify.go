package fft

import (
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
	kernel "github.com/clnum/clnum/kernels/fft"
)

func lasting(err error) bool { return !engine.Passing(err) }

// buildKernel warns of a program that does not build, since its caller goes on to the next row. It tries each once.
func buildKernel(dev *engine.Device, program kernels.Program) (*engine.Kernel, error) {
	type key kernels.Program
	return engine.Verdict(dev, key(program), lasting, func() (*engine.Kernel, error) {
		k, err := dev.Kernel(program, "fft")
		if err != nil && lasting(err) {
			slog.Warn("clnum: passing over a kernel that does not build", "kernel", program.Name, "error", err)
		}
		return k, err
	})
}

// verify returns an error unless the kernel of l, which is built from program, gives a known answer. Each program is
// tried once on a device.
func verify(dev *engine.Device, l launch, program kernels.Program) error {
	type key struct{ kernel *engine.Kernel }
	_, err := engine.Verdict(dev, key{l.kernel}, lasting, func() (struct{}, error) {
		err := knownAnswer(dev, l)
		if err != nil && lasting(err) {
			slog.Warn("clnum: passing over a kernel that fails its check", "kernel", program.Name, "error", err)
			err = fmt.Errorf("%s fails its check: %w", program.Name, err)
		}
		return struct{}{}, err
	})
	return err
}

// knownAnswer runs the kernel of l on two groups of contiguous signals, and compares it with the host. Every index is 0
// and every weight 1, so that weighing and twiddling change nothing but the conjugation.
// A kernel that makes a whole transform of its tables keeps them.
func knownAnswer(dev *engine.Device, l launch) error {
	j, pass := sampleJob(&l)
	random := rand.New(rand.NewPCG(1, 1))
	var data hostMemory[float64]
	parts := 2 * j.in.strides[0] * j.signals()
	data[source], data[destination] = make([]float64, parts), make([]float64, parts)
	for i := range data[source] {
		data[source][i] = float64(random.IntN(255) - 127)
	}
	data[spectrum] = slices.Repeat([]float64{1, 0}, l.Points+1)

	var m memory
	var result engine.View
	for _, s := range [...]store{source, spectrum, destination} {
		var err error
		if result, err = uploadAs(dev, l.double, data[s]); err != nil {
			return err
		}
		defer result.Buf.Close()
		m.buffers[s] = result.Buf
	}
	if !l.Permuted() && !l.chained && !l.Enclosed() {
		if l.values[outTable], l.values[filterTable] = m.buffers[spectrum], nil; !l.Windowed {
			l.values[inTable] = m.buffers[spectrum]
		}
	}
	l.from, l.to = j.in, j.out
	if err := l.run(dev.Utility(), &m, pass, nil); err != nil {
		return err
	}
	got, err := download(dev.Utility(), result)
	if err != nil {
		return err
	}

	newHost[float64]().bind(j).run(&data)
	// The reference has an error of its own, hence twice the bound.
	bound := 2 * (2*math.Log2(float64(l.Points)) + 4) * result.Buf.Type.Roundoff()
	if e := floats.Distance(got, data[destination], 2) / floats.Norm(data[destination], 2); math.IsNaN(e) || e > bound {
		return fmt.Errorf("its error is %.2g, and the bound %.2g", e, bound)
	}
	return nil
}

// sampleJob returns the job of knownAnswer, and the pass by which the kernel of l does it.
func sampleJob(l *launch) (job, kernel.Pass) {
	j := job{Transform: l.Transform, rank: 2, axis: 1, shape: perAxis{l.signalsPerGroup + 1}, scale: 1, window: l.window}
	if l.Enclosed() {
		j.Kind, j.Points = kernel.Fourier, l.Outer.Points
	} else if l.Permuted() {
		j.Points++
	}
	rows := perAxis{j.Points + j.Points%2, 1}
	j.in, j.out = side{store: source, strides: rows}.with(l.Outer.Load), side{store: destination, strides: rows}.with(l.Outer.Store)
	switch {
	case l.Permuted():
		return j, j.rader().Pass
	case l.Enclosed():
		return j, j.bluestein().Pass
	case l.chained:
		return j, j.chained().Pass
	}
	present := kernel.Bounds{Limit: l.Points}
	if l.Chirped() {
		present.Limit /= 2
	}
	j.in.Access, j.out.Access = kernel.Access{Step: l.In.Step, Bounds: present}, kernel.Access{Step: l.Out.Step, Bounds: present}
	j.filter = side{store: spectrum, strides: perAxis{0, 1}, Access: l.Filter.Access}
	if l.Kind == kernel.Fourier && l.Out.Step == kernel.Twiddle { // Only its bounds keep such a pass to half of the bins.
		j.out.Bounds.Limit = j.Count(kernel.Bins)
	}
	pass := j.whole().Pass
	pass.Out.Conj, pass.IndexDim = l.Out.Step == kernel.Weigh, -1
	return j, pass
}
