package fourier

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/dropin"
)

// gonum's panics.
const (
	badSequence     = "fourier: sequence length mismatch"
	badCoefficients = "fourier: coefficients length mismatch"
	badDestination  = "fourier: destination length mismatch"
	badIndex        = "fourier: index out of range"
)

type element interface{ float64 | complex128 }

// plan is a transform of one length. G is gonum's plan for it, and H what serves on the host where that will not do.
// Both are made at first need.
type plan[G, H any] struct {
	router
	n        int
	host     func() H
	newGonum func(n int) *G

	// gonum's plans hold work space, so each caller borrows one. The collector empties a pool, so one stays outside it.
	idle atomic.Pointer[G]
	more sync.Pool
}

// holder is the state of an exported type, which Reset replaces whole.
type holder[G, H any] struct{ current atomic.Pointer[plan[G, H]] }

func (h *holder[G, H]) get() *plan[G, H] {
	if p := h.current.Load(); p != nil {
		return p
	}
	return &plan[G, H]{useGonum: true, newGonum: func(int) *G { return new(G) }}
}

// reset takes the lengths that [router.init] does.
func (h *holder[G, H]) reset(n int, newGonum func(int) *G, newHost func(int) H, gonumLength int, isReal bool, length int) {
	p := &plan[G, H]{n: n, newGonum: newGonum, host: sync.OnceValue(func() H { return newHost(n) })}
	if n < 2 { // gonum panics now on those that it refuses.
		p.idle.Store(newGonum(n))
	}
	if n < 1 {
		length = 0
	}
	p.init(gonumLength, isReal, length)
	h.current.Store(p)
}

// method is one of a plan's transforms, in each place where it can run. dst and src are the same slice or disjoint.
type method[G, H any, D, S element] struct {
	gonum  func(g *G, dst []D, src []S) []D
	host   func(h H, dst []D, src []S)
	device func(s *device.Stream, dst device.Array[D], src device.Array[S]) error
	// finish, if set, turns clnum's result into gonum's.
	finish func(dst []D)
}

// run checks the arguments against the lengths that they must have, and transforms.
func (m *method[G, H, D, S]) run(p *plan[G, H], dst []D, dstLen int, src []S, srcLen int, badSource string) []D {
	switch {
	case len(src) != srcLen:
		panic(badSource)
	case dst == nil:
		dst = make([]D, dstLen)
	case len(dst) != dstLen:
		panic(badDestination)
	}
	route := p.route()
	if route != nil || !p.useGonum {
		if same, ok := any(dst).([]S); ok && overlap(same, src) {
			copy(same, src)
			src = same
		}
	}
	switch {
	case route != nil && offload(route, dst, src, m.device):
	case !p.useGonum:
		m.host(p.host(), dst, src)
	default:
		g := p.borrow()
		m.gonum(g, dst, src)
		p.giveBack(g)
		return dst
	}
	if m.finish != nil {
		m.finish(dst)
	}
	return dst
}

func (p *plan[G, H]) borrow() *G {
	if g := p.idle.Swap(nil); g != nil {
		return g
	}
	if g, ok := p.more.Get().(*G); ok {
		return g
	}
	return p.newGonum(p.n)
}

func (p *plan[G, H]) giveBack(g *G) {
	if !p.idle.CompareAndSwap(nil, g) {
		p.more.Put(g)
	}
}

// overlap reports whether two slices of one length share memory.
func overlap[T element](a, b []T) bool {
	x, y := uintptr(unsafe.Pointer(&a[0])), uintptr(unsafe.Pointer(&b[0]))
	return max(x, y)-min(x, y) < uintptr(len(a))*unsafe.Sizeof(a[0])
}

// offload reports whether the device did the work. If not, src is as it was.
func offload[D, S element](route *dropin.Route, dst []D, src []S, transform func(*device.Stream, device.Array[D], device.Array[S]) error) bool {
	err := route.Run(func(j *dropin.Job) error {
		if same, ok := any(src).([]D); ok && &same[0] == &dst[0] {
			both := dropin.InOut(j, row(dst)).Index(0, 0)
			return transform(j.Stream(), both, any(both).(device.Array[S]))
		}
		return transform(j.Stream(), dropin.Out(j, row(dst)).Index(0, 0), dropin.In(j, row(src)).Index(0, 0))
	})
	if err != nil {
		route.FellBack(err)
	}
	return err == nil
}

func row[T element](x []T) dropin.Matrix[T] {
	return dropin.Matrix[T]{Data: x, Rows: 1, Cols: len(x), Stride: len(x), Trans: blas.NoTrans}
}

func checkIndex(i, n int) {
	if i < 0 || i >= n {
		panic(badIndex)
	}
}

// halved returns the length of the complex transform that serves a real one.
func halved(n int) int {
	if n%2 == 0 {
		return n / 2
	}
	return n
}
