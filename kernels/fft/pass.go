package fft

import "cmp"

// BatchDims is the number of batch dimensions that a kernel can follow.
const BatchDims = 4

// Step is work fused at one end of a pass. pass.cl defines each.
type Step int

// The steps.
const (
	NoStep Step = iota
	Weigh
	Twiddle
	Permute
	Samples
	Bins
)

func (s Step) isReal() bool { return s >= Samples }

// Bounds say which elements exist: those from number Skip on, at positions from First up to Limit. With the zero
// value all do.
type Bounds struct{ First, Limit, Skip int }

// Access is what a pass does at one of its ends.
type Access struct {
	Step    Step
	Bounds  Bounds
	Conj    bool
	Aligned bool // Real elements 2j and 2j+1 lie as a complex one would.
}

// Bounded reports whether some elements may not exist.
func (a Access) Bounded() bool { return a.Bounds != Bounds{} }

// End is where a pass finds its signals. Distances are in elements.
type End struct {
	Access
	Offset int
	Stride int            // Between the elements of a signal.
	Batch  [BatchDims]int // Between signals.
}

// Outer is a real Fourier transform of odd length around a pass, as outer.cl describes it. The zero value is none.
type Outer struct {
	Points      int
	Load, Store Step
}

// Pass is a batch of transforms of one length, as pass.cl describes it.
type Pass struct {
	Transform
	In, Out  End
	Filter   End // Its step is Weigh in a filtered pass.
	Outer    Outer
	Windowed bool
	Scale    float64

	Counts              [BatchDims]int // The first runs fastest; those not in use are 1.
	IndexDim            int            // The batch dimension that gives a signal's index, or -1.
	Span, Slide, Origin int
	RootShift           int
}

// Signals returns the size of the batch.
func (p *Pass) Signals() int {
	signals := 1
	for _, count := range p.Counts {
		signals *= count
	}
	return signals
}

// Reverse makes p take its outermost batch dimension backwards. It computes the same.
func (p *Pass) Reverse() {
	d := BatchDims - 1
	for d > 0 && p.Counts[d] == 1 {
		d--
	}
	last := p.Counts[d] - 1
	for _, e := range [...]*End{&p.In, &p.Out, &p.Filter} {
		e.Offset, e.Batch[d] = e.Offset+last*e.Batch[d], -e.Batch[d]
	}
	if d == p.IndexDim {
		p.Origin, p.Slide = p.Origin+last*p.Slide, -p.Slide
	}
}

// batchDims returns BATCH_DIMS for a kernel that is made for p.
func (p *Pass) batchDims() int {
	if p.Counts[0] == p.Signals() {
		return 1
	}
	return BatchDims
}

// endToEnd reports whether p has no steps, and its signals follow each other with no gaps at both ends.
func (p *Pass) endToEnd() bool {
	dense := func(e *End) bool {
		return e.Step == NoStep && !e.Bounded() && e.Stride == 1 && e.Batch[0] == p.Length()
	}
	return dense(&p.In) && dense(&p.Out) && !p.Filtered() && p.batchDims() == 1
}

// Filtered reports whether p transforms twice.
func (p *Pass) Filtered() bool { return p.Filter.Step == Weigh }

// Permuted reports whether p is Rader's algorithm, whose signals have one element more than its length.
func (p *Pass) Permuted() bool { return p.In.Step == Permute }

// Chirped reports whether p is all of Bluestein's algorithm. Its signals are then whole, and exist at both ends only from
// their start to a limit within their first half.
func (p *Pass) Chirped() bool { return p.In.Step == Weigh && p.Filtered() }

// Enclosed reports whether p has a real transform around it.
func (p *Pass) Enclosed() bool { return p.Outer != Outer{} }

// EndParts returns the reals in an element of memory at each end.
func (p *Pass) EndParts() (in, out int) {
	if outer := (Transform{Kind: Fourier}); p.Enclosed() {
		return outer.Parts(p.Outer.Load), outer.Parts(p.Outer.Store)
	}
	return p.Parts(p.In.Step), p.Parts(p.Out.Step)
}

// points returns the field of that name in pass.cl.
func (p *Pass) points() int { return cmp.Or(p.Outer.Points, p.Points) }

func (p *Pass) storesHalf() bool { return p.Out.Step == Bins && p.Kind != Type4 }

// needsMirrors reports whether a step takes elements of the transform together with their mirror images.
func (p *Pass) needsMirrors() bool { return p.Halved() && (p.storesHalf() || p.Filtered()) }

// Pack returns the vector arguments that carry p to a kernel.
func (p *Pass) Pack() [5][8]int {
	batch := [8]int{0: p.Signals(), 5: p.Span, 6: p.IndexDim, 7: p.RootShift}
	copy(batch[1:], p.Counts[:])
	flags := bit(p.Halved()) | bit(p.Sine)<<1 | bit(p.Ortho)<<2 | bit(p.Windowed)<<3 | int(p.Kind)<<4 | int(p.Outer.Load)<<7
	rest := [8]int{p.In.Bounds.First, p.Out.Bounds.First, p.Out.Bounds.Skip, p.Slide, p.Origin, p.Length(), p.points(), flags}
	return [...][8]int{p.In.pack(), p.Out.pack(), p.Filter.pack(), batch, rest}
}

func (e *End) pack() [8]int {
	flags := bit(e.Conj) | bit(e.Bounded())<<1 | bit(e.Aligned)<<2 | int(e.Step)<<3
	v := [8]int{0: e.Offset, 1: e.Stride, 6: e.Bounds.Limit, 7: flags}
	copy(v[2:], e.Batch[:])
	return v
}

// form is how the signals lie at one end of a pass. registers_common.cl defines each.
type form int

const (
	dense form = iota
	along
	across
)

func (p *Pass) form(e *End) form {
	switch {
	case e.Stride == 1:
		return dense
	case p.Counts[0] > 1 && abs(e.Batch[0]) < abs(e.Stride):
		return across
	default:
		return along
	}
}

// Across reports whether, at either end, signals lie closer to each other than their own elements do.
func (p *Pass) Across() bool { return p.form(&p.In) == across || p.form(&p.Out) == across }

func abs(x int) int { return max(x, -x) }

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
