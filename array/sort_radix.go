package array

import (
	"cmp"
	"math"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// sorter is the kernels of kernels/array/keys.cl, built for one device and size of key.
type sorter struct{ *engine.Suite }

// span returns the keys that a work-group takes, which fill whole tiles.
func (so sorter) span(n, units int) int {
	items := so.Params["ITEMS"]
	tile := items * so.Params["RUN"]
	return max(engine.CeilDiv(n, so.Params["fill"]*units*tile)*tile, items*so.Params["least"])
}

// ordering returns the arguments with which a kernel turns a key into an unsigned number of the same rank.
func ordering(t kernels.Type, order Order) (infinity, flip uint64) {
	switch t {
	case kernels.Float32:
		infinity = uint64(math.Float32bits(float32(math.Inf(1))))
	case kernels.Float64:
		infinity = math.Float64bits(math.Inf(1))
	case kernels.Float16:
		infinity = uint64(device.ToFloat16(float32(math.Inf(1))))
	case kernels.BFloat16:
		infinity = uint64(device.ToBFloat16(float32(math.Inf(1))))
	}
	if isSigned(t) {
		flip = 1 << (8*t.Size() - 1)
	}
	if order == Descending {
		flip = ^flip
	}
	return infinity, flip
}

// byRadix takes a pass for each byte of a key, from the lowest. Each pass reads one side, and writes the other.
func (job *sorting) byRadix() error {
	s, t, n := job.s, job.keys.Buf.Type, job.keys.Len()
	suite, err := s.Device().Suite(kernels.Sort, t, kernels.SortProgram)
	if err != nil {
		return err
	}
	so := sorter{suite}
	span := so.span(n, s.Device().ComputeUnits)
	groups := engine.CeilDiv(n, span)
	room := workspace{s: s}
	defer room.release()
	places := room.vector(kernels.Int32, kernels.SortDigits*groups)
	from, to := side{job.sorted, job.words}, side{keys: room.vector(t, n)}
	if job.sorted.Buf == nil || !job.sorted.Contiguous() {
		from.keys = room.vector(t, n)
	}
	if job.words != nil {
		to.words = room.vector(job.words.Type, n).Buf
	}
	if room.err != nil {
		return room.err
	}
	input := side{job.keys, job.words}
	if job.numbered {
		input.words = nil
	}
	if !job.keys.Contiguous() {
		input.keys = from.keys
		err = s.Copy(input.keys, job.keys)
	}
	infinity, flip := ordering(t, job.order)
	for low := 0; low < 8*t.Size() && err == nil; low += 8 {
		args := []engine.Arg{engine.In(input.keys.Buf), engine.Long(input.keys.Offset), engine.Long(n), engine.Long(span),
			engine.Out(places.Buf), engine.Int(low), engine.Value(infinity), engine.Value(flip)}
		err = so.pass(s, groups, args, places, input, to)
		input, from, to = to, to, from
	}
	if err == nil && job.sorted.Buf != nil {
		err = s.Copy(job.sorted, input.keys) // Which does nothing if they are the same.
	}
	if err == nil && job.words != nil {
		err = s.Copy(vectorOf(job.words), vectorOf(input.words))
	}
	return err
}

// side is keys that lie side by side, and any words that go with them.
type side struct {
	keys  engine.View
	words *engine.Buffer
}

func (so sorter) pass(s *engine.Stream, groups int, args []engine.Arg, places engine.View, from, to side) error {
	if err := so.Launch(s, "count", groups, args...); err != nil {
		return err
	}
	if err := scanInPlace(s, places, addition[int32](), true); err != nil {
		return err
	}
	return so.Launch(s, "move", groups, append(args, engine.Out(to.keys.Buf), engine.Long(to.keys.Offset), engine.In(from.words), engine.Out(to.words))...)
}

// workspace hands out scratch vectors, and keeps the first error.
type workspace struct {
	s       *engine.Stream
	buffers []*engine.Buffer
	err     error
}

func (w *workspace) vector(t kernels.Type, n int) engine.View {
	b, err := w.s.Scratch(t, n)
	if w.err = cmp.Or(w.err, err); err != nil {
		return engine.View{}
	}
	w.buffers = append(w.buffers, b)
	return vectorOf(b)
}

func (w *workspace) release() {
	for _, b := range w.buffers {
		b.Release()
	}
}

func vectorOf(b *engine.Buffer) engine.View {
	return engine.View{Buf: b, Rank: 1, Shape: [engine.MaxRank]int{b.Len}, Strides: [engine.MaxRank]int{1}}
}
