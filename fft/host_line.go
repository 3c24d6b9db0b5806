package fft

import "math"

// line is one signal in the host's memory. Distances count parts, and only the elements in [from, to) exist.
type line[R Real] struct {
	data              []R
	at, stride, parts int
	from, to          int
	sign              float64
}

// line returns a signal of one of the job's sides. Signals are numbered in row-major order.
func (j *hostJob[R]) line(data *hostMemory[R], d *side, signal int) line[R] {
	at, index := d.offset, j.origin
	for axis := j.rank - 1; axis >= 0; axis-- {
		if axis == j.axis {
			continue
		}
		coordinate := signal % j.shape[axis]
		at, signal = at+coordinate*d.strides[axis], signal/j.shape[axis]
		if axis == j.blockAxis {
			index += coordinate * j.slide
		}
	}
	parts := j.Parts(d.Step)
	l := line[R]{data: data[d.store], at: at * parts, stride: d.strides[j.axis] * parts, parts: parts, to: math.MaxInt, sign: 1}
	if d.Bounded() {
		l.from, l.to = max(d.Bounds.Skip, d.Bounds.First-index), d.Bounds.Limit-index
	}
	if d.Conj {
		l.sign = -1
	}
	return l
}

func (l *line[R]) complexAt(e int) complex128 {
	at := l.at + e*l.stride
	return complex(float64(l.data[at]), l.sign*float64(l.data[at+1]))
}

func (l *line[R]) readComplex(x []complex128) {
	if l.from > 0 || l.to < len(x) {
		clear(x)
	}
	for e := l.from; e < min(l.to, len(x)); e++ {
		x[e] = l.complexAt(e)
	}
}

func (l *line[R]) readReals(x []float64) {
	if l.from > 0 || l.to < len(x) {
		clear(x)
	}
	for e := l.from; e < min(l.to, len(x)); e++ {
		x[e] = float64(l.data[l.at+e*l.stride])
	}
}

func (l *line[R]) writeComplex(x []complex128, scale float64) {
	for e := l.from; e < min(l.to, len(x)); e++ {
		at := l.at + e*l.stride
		l.data[at], l.data[at+1] = R(real(x[e])*scale), R(imag(x[e])*scale*l.sign)
	}
}

func (l *line[R]) writeReals(x []float64, scale float64) {
	for e := l.from; e < min(l.to, len(x)); e++ {
		l.data[l.at+e*l.stride] = R(x[e] * scale)
	}
}
