package fft

import (
	"cmp"
	"errors"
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

// verify returns an error unless the kernel of l, which is built from program, gives a known answer. Each program is
// tried once on a device.
func verify(dev *engine.Device, l launch, program kernels.Program) error {
	type key struct{ kernel *engine.Kernel }
	type verdict struct{ err error }
	v, err := engine.Memo(dev, key{l.kernel}, func() (verdict, error) {
		err := knownAnswer(dev, l)
		if err == nil || errors.Is(err, engine.ErrOutOfMemory) { // A lack of memory says nothing about the kernel.
			return verdict{}, err
		}
		slog.Warn("clnum: passing over a kernel that fails its check", "kernel", program.Name, "error", err)
		return verdict{fmt.Errorf("%s fails its check: %w", program.Name, err)}, nil
	})
	return cmp.Or(err, v.err)
}

// knownAnswer runs the kernel of l on two groups of contiguous signals, and compares it with the host. Every index is 0
// and every weight 1, so that weighing and twiddling change nothing but the conjugation.
func knownAnswer(dev *engine.Device, l launch) error {
	pitch, signals := l.Points+l.Points%2, l.signalsPerGroup+1
	sideFor := func(s store, end kernel.End) side {
		return side{store: s, strides: perAxis{pitch, 1}, Access: kernel.Access{Step: end.Step, Bounds: kernel.Bounds{Limit: l.Points}}}
	}
	j := job{
		Transform: l.Transform, rank: 2, axis: 1, shape: perAxis{signals}, scale: 1, window: l.window,
		in: sideFor(source, l.In), out: sideFor(destination, l.Out),
		filter: side{store: spectrum, strides: perAxis{0, 1}, Access: l.Filter.Access},
	}
	if l.Kind == kernel.Fourier && l.Out.Step == kernel.Twiddle { // Only its bounds keep such a pass to half of the bins.
		j.out.Bounds.Limit = j.Count(kernel.Bins)
	}
	random := rand.New(rand.NewPCG(1, 1))
	var data hostMemory[float64]
	data[source], data[destination] = make([]float64, 2*pitch*signals), make([]float64, 2*pitch*signals)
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
	if l.values[outTable], l.values[filterTable] = m.buffers[spectrum], nil; !l.Windowed {
		l.values[inTable] = m.buffers[spectrum]
	}
	l.from, l.to = j.in, j.out
	pass := j.whole().Pass
	pass.Out.Conj = l.Out.Step == kernel.Weigh
	pass.IndexDim = -1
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
