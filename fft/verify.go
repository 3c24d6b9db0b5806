package fft

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/cmplxs"

	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
	kernel "github.com/clnum/clnum/kernels/fft"
)

// verify returns an error unless the kernel of l, which is built from program, gives a known answer. Each program is
// tried once on a device.
func verify(dev *engine.Device, typ kernels.Type, l launch, program kernels.Program) error {
	type key struct{ kernel *engine.Kernel }
	type verdict struct{ err error }
	v, err := engine.Memo(dev, key{l.kernel}, func() (verdict, error) {
		err := knownAnswer(dev, typ, l)
		if err == nil || errors.Is(err, engine.ErrOutOfMemory) { // A lack of memory says nothing about the kernel.
			return verdict{}, err
		}
		slog.Warn("clnum: passing over a kernel that fails its check", "kernel", program.Name, "error", err)
		return verdict{fmt.Errorf("%s fails its check: %w", program.Name, err)}, nil
	})
	return cmp.Or(err, v.err)
}

// knownAnswer runs the kernel of l on two groups of contiguous signals. Every index is 0 and every table entry 1, so
// that the steps change nothing but the conjugation.
func knownAnswer(dev *engine.Device, typ kernels.Type, l launch) error {
	n, signals := l.Length, l.signalsPerGroup+1
	random := rand.New(rand.NewPCG(1, 1))
	want := make([]complex128, n*signals)
	for i := range want {
		want[i] = complex(float64(random.IntN(255)-127), float64(random.IntN(255)-127))
	}
	data, err := uploadAs(dev, typ, want)
	if err != nil {
		return err
	}
	defer data.Buf.Close()
	ones, err := uploadAs(dev, typ, slices.Repeat([]complex128{1}, n+1))
	if err != nil {
		return err
	}
	defer ones.Buf.Close()

	pass := kernel.Pass{Length: n, Counts: [...]int{signals, 1, 1, 1}, IndexDim: -1, Span: 1}
	pass.In = kernel.End{Stride: 1, Batch: [kernel.BatchDims]int{n}, Step: l.In.Step, Limit: n}
	pass.Out = pass.In
	pass.Out.Step, pass.Out.Conj = l.Out.Step, l.Out.Step == kernel.Weigh
	l.inValues, l.outValues = ones.Buf, ones.Buf
	if err := l.run(dev.Utility(), data.Buf, data.Buf, pass, nil); err != nil {
		return err
	}
	got, err := download(dev, data)
	if err != nil {
		return err
	}

	transform := dft.New(n)
	for signal := range slices.Chunk(want, n) {
		transform.Forward(signal)
	}
	// The reference has an error of its own, hence twice the bound.
	bound := 2 * (2*math.Log2(float64(n)) + 4) * typ.Roundoff()
	if e := cmplxs.Distance(got, want, 2) / cmplxs.Norm(want, 2); math.IsNaN(e) || e > bound {
		return fmt.Errorf("its error is %.2g, and the bound %.2g", e, bound)
	}
	return nil
}

// download returns a complex array in float64.
func download(dev *engine.Device, v engine.View) ([]complex128, error) {
	wide := make([]complex128, v.Len())
	if v.Buf.Type == kernels.Complex128 {
		return wide, dev.Utility().Read(engine.Flat(wide), v)
	}
	narrow := make([]complex64, v.Len())
	err := dev.Utility().Read(engine.Flat(narrow), v)
	for i, z := range narrow {
		wide[i] = complex128(z)
	}
	return wide, err
}
