package dropin

import (
	"math"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// Work is a call on Go slices that several devices can share. It consists of units that can be done in any order.
type Work interface {
	Units() int
	Part(from, count int) Work
	// Time predicts the microseconds that a device takes: to start, and for all the units. The second is +Inf if it has no figures.
	Time(d *device.Device) (start, all float64)
	// Do returns, with an error, the parts that are still to do, in order. Their inputs are as they were.
	Do(d *device.Device) (left []Work, err error)
}

// RouteOf returns a route that sends d every product of this type.
func RouteOf(d *device.Device, t kernels.Type) *Route {
	type key struct{ typ kernels.Type }
	r, _ := engine.Memo((*engine.Handle)(d).Device(), key{t}, func() (*Route, error) {
		return NewRoute(d, Always, kernels.OffloadGemm, t), nil
	})
	return r
}

// HostRates returns rows of an offload family from which to read the speed of the host device d. It has none of its own, and every
// row of a CPU runtime holds that speed.
func HostRates(d *engine.Device, f *kernels.Family, t kernels.Type, routine string) []kernels.Choice {
	type key struct {
		family  *kernels.Family
		typ     kernels.Type
		routine string
	}
	rows, _ := engine.Memo(d, key{f, t, routine}, func() ([]kernels.Choice, error) {
		return f.Choices(kernels.Target{Kind: kernels.CPU}, t, nil, routine)
	})
	return rows
}

// Product returns c = alpha·a·b + beta·c, for valid operands. Its units are the rows of c, or the columns if there are more of those.
func Product[T kernels.Scalar](alpha T, a, b Matrix[T], beta T, c Matrix[T]) Work {
	p := product[T]{alpha: alpha, beta: beta, a: a, b: b, c: c}
	if alpha == 0 {
		p = scaling(nil, beta, c)
	}
	return sharedProduct[T]{p}
}

// Valid reports whether the stride and the data of m suit its shape.
func Valid[T kernels.Scalar](m Matrix[T]) bool { return m.valid() }

type sharedProduct[T kernels.Scalar] struct{ product[T] }

func (p sharedProduct[T]) byRows() bool { return p.c.Rows >= p.c.Cols }

func (p sharedProduct[T]) Units() int { return max(p.c.Rows, p.c.Cols) }

func (p sharedProduct[T]) Part(from, count int) Work {
	if p.byRows() {
		return sharedProduct[T]{p.rows(span{from, count})}
	}
	return sharedProduct[T]{p.cols(span{from, count})}
}

func (p sharedProduct[T]) Time(d *device.Device) (start, all float64) {
	t, s := kernels.TypeOf[T](), p.shape()
	flops := scalars.FlopsPerTerm(t) * float64(s.M) * float64(s.N) * float64(s.K)
	r := RouteOf(d, t)
	if r.dev.IsHost() {
		// gonum uses one core for a complex product.
		cores := r.cores
		if t.IsComplex() {
			cores = 1
		}
		return 0, flops / float64(HostRates(r.dev, kernels.Offload, t, kernels.OffloadGemm)[0].Params["HOST_MFLOPS"]*cores)
	}
	rate := r.ratesFor(s)
	if rate == nil {
		return 0, math.Inf(1)
	}
	whole, cut := p.b.Bytes(), p.a.Bytes()
	if !p.byRows() {
		whole, cut = cut, whole
	}
	start = rate.fixed + float64(whole)/rate.copyBytes
	return start, flops/(rate.unitFlops*float64(r.dev.ComputeUnits)) + float64(cut+traffic(p.c, p.beta != 0))/rate.copyBytes
}

func (p sharedProduct[T]) Do(d *device.Device) (left []Work, err error) {
	tasks, err := RouteOf(d, kernels.TypeOf[T]()).inTiles(p.product)
	for _, t := range tasks {
		left = append(left, sharedProduct[T]{t.(product[T])})
	}
	return left, err
}
