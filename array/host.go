package array

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
)

// hostBlock is the length of a line on the host, which evaluates one operation at a time over a whole line.
const hostBlock = 512

func copyStrided[T device.Element](dst []T, to, toStep int, src []T, from, fromStep, n int) {
	if toStep == 1 && fromStep == 1 {
		copy(dst[to:to+n], src[from:])
		return
	}
	for i := range n {
		dst[to+i*toStep] = src[from+i*fromStep]
	}
}

// line is where a line starts, and which slice of axis 0 it is.
type line struct {
	at    [engine.MaxRank]int
	slice int
}

// start returns the place in v of the line's first element.
func (l *line) start(v *engine.View) int {
	place := v.Offset
	for axis, i := range &l.at {
		place += i * v.Strides[axis]
	}
	return place
}

// total returns the line's place in a view whose axis 0 counts slices.
func (l *line) total(v *engine.View) int { return l.start(v) + (l.slice-l.at[0])*v.Strides[0] }

// eachLine evaluates the formula on the host, and gives use the values of each line.
func (p *pass) eachLine[T device.Element](use func(l *line, values []T)) error {
	steps := p.formula.steps
	frames := make([]frame, len(steps))
	for i, st := range steps {
		frames[i].out = engine.Bytes(make([]uint64, engine.CeilDiv(p.span*st.typ.Size(), 8)))
		if st.view != nil && st.view.Buf != nil {
			var err error
			if frames[i].memory, err = engine.HostData[uint8](st.view.Buf); err != nil {
				return err
			}
		}
	}
	var l line
	for ; l.at[0] < p.shape[0]; l.at[0], l.slice = l.at[0]+p.span, l.slice+1 {
		length := min(p.span, p.shape[0]-l.at[0])
		for i, st := range steps {
			f := &frames[i]
			f.len, f.out = length, f.out[:length*st.typ.Size()]
			for k := range st.in {
				f.in[k] = frames[st.from[k]].out
			}
		}
		for range p.rows() {
			for i := range steps {
				if st, f := &steps[i], &frames[i]; st.view != nil {
					f.at, f.step = l.start(&p.views[st.operand]), p.views[st.operand].Strides[0]
				}
				steps[i].host(&frames[i])
			}
			use(&l, engine.Elements[T](frames[len(frames)-1].out))
			for axis := 1; axis < p.rank; axis++ {
				if l.at[axis]++; l.at[axis] < p.shape[axis] {
					break
				}
				l.at[axis] = 0
			}
		}
	}
	return nil
}
