package fft

import (
	"math/cmplx"
	"runtime"
	"sync"

	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/internal/engine"
)

// hostShare is the fewest elements that are worth a goroutine.
const hostShare = 1 << 13

// host is the backend of the host device. It transforms one signal at a time, in float64 for both types.
type host[T Complex] struct {
	axes       []int
	transforms map[int]dft.Transform // By length.
}

func newHost[T Complex](shape, axes []int) *host[T] {
	h := &host[T]{axes: axes, transforms: map[int]dft.Transform{}}
	for _, axis := range axes {
		if n := shape[axis]; h.transforms[n] == nil {
			h.transforms[n] = dft.New(n)
		}
	}
	return h
}

func (h *host[T]) close() {}

// hostView is a view with its elements.
type hostView[T Complex] struct {
	*engine.View
	data []T
}

func (h *host[T]) forward(s *engine.Stream, dst, src *engine.View) (err error) {
	to, from := hostView[T]{View: dst}, hostView[T]{View: src}
	if to.data, err = engine.HostData[T](dst.Buf); err != nil {
		return err
	}
	if from.data, err = engine.HostData[T](src.Buf); err != nil {
		return err
	}
	for _, axis := range h.axes {
		h.transformAxis(to, from, axis)
		from = to
	}
	return s.Submit("host")
}

func (h *host[T]) transformAxis(dst, src hostView[T], axis int) {
	n := dst.Shape[axis]
	signals := dst.Len() / n
	workers := max(1, min(runtime.GOMAXPROCS(0), signals, dst.Len()/hostShare))
	work := func(worker int) {
		x := make([]complex128, n)
		for signal := worker * signals / workers; signal < (worker+1)*signals/workers; signal++ {
			src.load(x, axis, signal)
			h.transforms[n].Forward(x)
			dst.store(x, axis, signal)
		}
	}
	var group sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
}

// start returns the place of a signal's first element. Signals are numbered in row-major order.
func (v hostView[T]) start(axis, signal int) int {
	at := v.Offset
	for other := v.Rank - 1; other >= 0; other-- {
		if other != axis {
			at += signal % v.Shape[other] * v.Strides[other]
			signal /= v.Shape[other]
		}
	}
	return at
}

func (v hostView[T]) load(x []complex128, axis, signal int) {
	at, stride := v.start(axis, signal), v.Strides[axis]
	for j := range x {
		if x[j] = complex128(v.data[at+j*stride]); v.Conj {
			x[j] = cmplx.Conj(x[j])
		}
	}
}

func (v hostView[T]) store(x []complex128, axis, signal int) {
	at, stride := v.start(axis, signal), v.Strides[axis]
	for k, z := range x {
		if v.Conj {
			z = cmplx.Conj(z)
		}
		v.data[at+k*stride] = T(z)
	}
}
