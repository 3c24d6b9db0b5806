package fft

// BatchDims is the number of batch dimensions that a kernel can follow.
const BatchDims = 4

// Step is work fused at one end of a pass. pass.cl defines each.
type Step int

// The steps.
const (
	NoStep Step = iota
	Weigh
	Twiddle
)

// End is where a pass loads or stores its signals, and what it does to them there. Distances are in elements.
type End struct {
	Offset int
	Stride int            // Between the elements of a signal.
	Batch  [BatchDims]int // Between signals.
	Step   Step
	Limit  int // The first position that does not exist.
	Conj   bool
}

// Pass is a batch of forward transforms of one length, as pass.cl describes it.
type Pass struct {
	Length    int
	In, Out   End
	Counts    [BatchDims]int // The first runs fastest; those not in use are 1.
	IndexDim  int            // The batch dimension that gives a signal's index, or -1 if every index is 0.
	Span      int
	RootShift int

	// Written is how many elements go to the output buffer, by this pass and its repeats, before any is read again.
	Written int
}

// Signals returns the size of the batch.
func (p *Pass) Signals() int {
	signals := 1
	for _, count := range p.Counts {
		signals *= count
	}
	return signals
}

// Pack returns the three vector arguments that carry p to a kernel.
func (p *Pass) Pack() (in, out, batch [8]int) {
	batch = [8]int{0: p.Signals(), 5: p.Span, 6: p.IndexDim, 7: p.RootShift}
	for d, count := range p.Counts {
		batch[1+d] = count
	}
	return p.In.pack(), p.Out.pack(), batch
}

func (e *End) pack() [8]int {
	v := [8]int{0: e.Offset, 1: e.Stride, 6: e.Limit, 7: int(e.Step<<1) | bit(e.Conj)}
	for d, stride := range e.Batch {
		v[2+d] = stride
	}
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
