package multi

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/internal/dropin"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
	kernel "github.com/clnum/clnum/kernels/fft"
)

// Forward computes [fft.Forward] of a batch of signals, which lie one after another in src. Each has the given shape, in
// row-major order, and is transformed along all its axes. dst has the length of src, and is either src or shares no element with it.
// Each device takes whole signals, so one signal must fit at least one device, or the host.
func (g *Group) Forward[T fft.Complex](dst, src []T, scaling fft.Scaling, shape ...int) error {
	return from("Forward", transforms[T]{dst: dst, src: src, shape: shape, scaling: scaling}.run(g))
}

// Inverse is [Group.Forward] for [fft.Inverse].
func (g *Group) Inverse[T fft.Complex](dst, src []T, scaling fft.Scaling, shape ...int) error {
	return from("Inverse", transforms[T]{dst: dst, src: src, shape: shape, scaling: scaling, inverse: true}.run(g))
}

// transforms is a batch, as [dropin.Work] whose units are signals.
type transforms[T fft.Complex] struct {
	dst, src []T
	shape    []int
	size     int // The elements of one signal.
	scaling  fft.Scaling
	inverse  bool
}

func (t transforms[T]) run(g *Group) error {
	size := 1.0
	for _, extent := range t.shape {
		size *= float64(extent)
	}
	t.size = int(min(size, float64(len(t.src)+1)))
	whole := func(data []T) Matrix[T] { return Rows(data, 1, len(data), len(data)) }
	switch {
	case g == nil || g.members == nil:
		return errNoGroup
	case len(t.shape) == 0 || len(t.shape) >= engine.MaxRank || slices.Min(t.shape) < 1:
		return fmt.Errorf("%w: a signal's shape %v must have from 1 to %d axes, none of them empty", device.ErrShape, t.shape, engine.MaxRank-1)
	case len(t.src)%t.size != 0:
		return fmt.Errorf("src: %w: its %d elements are no whole number of signals of shape %v", device.ErrShape, len(t.src), t.shape)
	case len(t.dst) != len(t.src):
		return fmt.Errorf("dst: %w: it has %d elements, and src has %d", device.ErrShape, len(t.dst), len(t.src))
	case t.scaling < fft.Unscaled || t.scaling > fft.Orthonormal:
		return fmt.Errorf("there is no scaling %d", t.scaling)
	case len(t.src) == 0:
		return nil
	case !t.inPlace() && whole(t.dst).overlaps(whole(t.src)):
		return errors.New("dst: it shares elements with src without being the same slice")
	}
	return g.run(t, kernels.TypeOf[T]())
}

func (t transforms[T]) inPlace() bool { return &t.dst[0] == &t.src[0] }

func (t transforms[T]) Units() int { return len(t.src) / t.size }

func (t transforms[T]) Part(from, count int) dropin.Work { return t.part(from, count) }

func (t transforms[T]) part(from, count int) transforms[T] {
	t.dst, t.src = t.dst[from*t.size:][:count*t.size], t.src[from*t.size:][:count*t.size]
	return t
}

func (t transforms[T]) Time(d *device.Device) (start, all float64) {
	const picosPerMicro = 1e6
	dev := engineOf(d)
	var rows []kernels.Choice
	if dev.IsHost() {
		rows = dropin.HostRates(dev, kernel.Offload, kernels.Complex128, "")
	} else {
		rows, _ = dev.Choices(kernel.Offload, kernels.Complex128)
	}
	i := slices.IndexFunc(rows, func(row kernels.Choice) bool { return row.Covers(kernels.Shape{M: 1, N: t.size, K: 1, Batch: 1}) })
	if i < 0 {
		return 0, math.Inf(1)
	}
	p, elements := rows[i].Params, float64(len(t.src))
	if dev.IsHost() {
		for _, extent := range t.shape {
			all += elements / float64(extent) * dft.Steps(extent) * float64(p["STEP_PS"]) / picosPerMicro
		}
		return 0, all
	}
	all = elements * float64(p["POINT_PS"]) / picosPerMicro
	if dev.Kind == kernels.CPU { // The figure is for the whole processor.
		all *= float64(runtime.NumCPU()) / float64(dev.ComputeUnits)
	}
	return float64(p["CALL_US"]), all
}

// Do streams the signals through the device in pieces, so that one's transfers overlap another's arithmetic.
func (t transforms[T]) Do(d *device.Device) (left []dropin.Work, err error) {
	route := dropin.RouteOf(d, kernels.TypeOf[T]())
	// Each of two lanes holds an input, an output, and twice as much again for scratch memory.
	const usualBytes, copies = 16 << 20, 8
	signalBytes := t.size * kernels.TypeOf[T]().Size()
	count := max(usualBytes/signalBytes, 1)
	fits := func() bool { return route.Fits(slices.Repeat([]int{count * signalBytes}, copies)...) }
	for count > 1 && !fits() {
		count /= 2
	}
	piece := func(i int) transforms[T] { return t.part(i*count, min(count, t.Units()-i*count)) }
	done := make([]bool, engine.CeilDiv(t.Units(), count))
	lanes := 1
	if fits() {
		lanes = 2
	}
	err = dropin.InLanes(lanes, len(done), func(i int) error {
		err := route.Run(piece(i).queue)
		done[i] = err == nil
		return err
	})
	// Neighbours go on as one part.
	for i := 0; i < len(done); i++ {
		if from := i; !done[i] {
			for i+1 < len(done) && !done[i+1] {
				i++
			}
			left = append(left, t.part(from*count, min((i+1)*count, t.Units())-from*count))
		}
	}
	return left, err
}

func (t transforms[T]) queue(j *dropin.Job) error {
	signals := func(data []T) dropin.Matrix[T] {
		return dropin.Matrix[T]{Data: data, Rows: t.Units(), Cols: t.size, Stride: t.size, Trans: gonum.NoTrans}
	}
	var dst, src device.Array[T]
	if t.inPlace() {
		src = dropin.InOut(j, signals(t.src))
		dst = src
	} else {
		dst, src = dropin.Out(j, signals(t.dst)), dropin.In(j, signals(t.src))
	}
	shape, axes := append([]int{t.Units()}, t.shape...), make([]int, len(t.shape))
	for i := range axes {
		axes[i] = i + 1
	}
	transform := fft.Forward[T]
	if t.inverse {
		transform = fft.Inverse[T]
	}
	return transform(j.Stream(), dst.Reshape(shape...), src.Reshape(shape...), fft.Axes(axes...), fft.Norm(t.scaling))
}
