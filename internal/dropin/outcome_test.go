package dropin

// This file runs a call on any implementation, and compares what comes of it.

import (
	"math"
	"math/cmplx"
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

var transposes = []blas.Transpose{blas.NoTrans, blas.Trans, blas.ConjTrans}

// implementation calls a method.
type implementation func(m method, args []reflect.Value) []reflect.Value

func through(impl BLAS) implementation {
	return func(m method, args []reflect.Value) []reflect.Value {
		return reflect.ValueOf(impl).MethodByName(m.name).Call(args)
	}
}

// fixedGonum is the gonum route, which TestAgainstTheReferenceBLAS vouches for.
func fixedGonum(t testing.TB) implementation {
	return through(NewBLAS(devtest.Open(t, device.Select("host")), Never))
}

func set(v reflect.Value, z complex128) {
	if v.CanComplex() {
		v.SetComplex(z)
	} else {
		v.SetFloat(real(z))
	}
}

func get(v reflect.Value) complex128 {
	switch {
	case v.CanComplex():
		return v.Complex()
	case v.CanFloat():
		return complex(v.Float(), 0)
	}
	return complex(float64(v.Int()), 0)
}

// narrowed returns the cells as a []T, and a function that reads that back.
func narrowed[T kernels.Scalar](cells []complex128) (reflect.Value, func() []complex128) {
	data := make([]T, len(cells))
	for i, z := range cells {
		data[i] = scalars.From[T](z)
	}
	return reflect.ValueOf(data), func() []complex128 { return scalars.Widen(data) }
}

var narrowers = map[kernels.Type]func([]complex128) (reflect.Value, func() []complex128){
	kernels.Float32: narrowed[float32], kernels.Float64: narrowed[float64],
	kernels.Complex64: narrowed[complex64], kernels.Complex128: narrowed[complex128],
}

// outcome holds, for each argument that is an operand, all of its cells, and last the method's result.
type outcome [][]complex128

// values returns new arguments in the method's own types, and a function that reads their operands.
func (c *call) values() (args []reflect.Value, read func() outcome) {
	readers := map[int]func() []complex128{}
	for i, arg := range c.args {
		v := reflect.New(c.signature.In(i)).Elem()
		switch arg := arg.(type) {
		case *operand:
			v, readers[i] = narrowers[c.typ](arg.cells)
			v = v.Slice(guardCells, guardCells+arg.length)
		case complex128:
			set(v, arg)
		case blas.DrotmParams:
			v.Field(0).SetInt(int64(arg.Flag))
			for j, h := range arg.H {
				v.Field(1).Index(j).SetFloat(h)
			}
		default:
			v = reflect.ValueOf(arg)
		}
		args = append(args, v)
	}
	return args, func() outcome {
		out := make(outcome, len(args)+1)
		for i, read := range readers {
			out[i] = read()
		}
		return out
	}
}

func (c *call) on(impl implementation) outcome {
	args, read := c.values()
	results := impl(c.method, args)
	out := read()
	for _, v := range results {
		out[len(args)] = []complex128{get(v)}
	}
	return out
}

// requireAgreement allows outputs to differ by rounding, and other cells not at all.
func (c *call) requireAgreement(t require.TestingT, want, got outcome) {
	for i := range want {
		// The promised bound is 3(k+4)u of the sum of the terms' sizes, for each of two results. With random
		// signs the largest result can stand for that sum, which is tight enough to show one missing term.
		size := 1.0
		for _, w := range want[i] {
			if abs := cmplx.Abs(w); abs > size {
				size = abs
			}
		}
		bound := 2 * 3 * float64(c.terms+4) * c.typ.Roundoff() * size
		for cell, w := range want[i] {
			tolerance := bound
			if i < len(c.args) && !c.args[i].(*operand).output[cell] {
				tolerance = 0
			}
			near := func(a, b float64) bool { return math.Abs(a-b) <= tolerance || math.IsNaN(a) && math.IsNaN(b) }
			if g := got[i][cell]; !near(real(w), real(g)) || !near(imag(w), imag(g)) {
				require.Failf(t, "wrong result", "%v: argument %d, cell %d is %v and not %v ± %.2g", c, i, cell-guardCells, g, w, tolerance)
			}
		}
	}
}

// runs reports whether a device is able to run m.
func (m method) runs(d *device.Device) bool {
	return d.Info().Kind != device.Host && (d.Info().Float64 || !m.typ.IsDouble() && m.name != "Dsdot" && m.name != "Sdsdot")
}

// onDevice makes the call, and requires that any work was done by a kernel of d, and that no memory stays in use.
func (c *call) onDevice(t *testing.T, d *device.Device, impl implementation) outcome {
	before := d.Stats()
	got := c.on(impl)
	after := d.Stats()
	require.Equal(t, before.Fallbacks, after.Fallbacks, "%v fell back to the host", c)
	require.True(t, after.Launches > before.Launches || c.idle || !c.runs(d), "%v ran no kernel", c)
	require.LessOrEqual(t, after.LiveBytes, before.LiveBytes, c)
	return got
}

// eachMethod runs a subtest for each method that keep accepts.
func eachMethod(t *testing.T, keep func(method) bool, test func(*testing.T, method)) {
	for _, m := range methods {
		if keep(m) {
			t.Run(m.name, func(t *testing.T) { test(t, m) })
		}
	}
}

func anyMethod(method) bool { return true }

// singlePrecision picks every routine once or twice, and needs no float64.
func singlePrecision(m method) bool {
	return !m.typ.IsDouble() && m.name != "Dsdot" && m.name != "Sdsdot"
}
