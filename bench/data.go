package bench

import (
	"math"
	"math/rand/v2"
	"sync"
	"unsafe"

	"github.com/x448/float16"

	"github.com/clnum/clnum/bench/internal/parallel"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// data holds the elements of each operand.
type data [][]byte

// values sees bytes as the elements that they hold.
func values[T kernels.Element](b []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/kernels.TypeOf[T]().Size())
}

// element returns the address of element i.
func element[T kernels.Element](b []byte, i int) *T {
	var v T
	return (*T)(unsafe.Pointer(&b[i*int(unsafe.Sizeof(v))]))
}

// load returns element i of a floating-point type, exactly.
func load(typ kernels.Type, b []byte, i int) complex128 {
	switch typ {
	case kernels.Float32:
		return complex(float64(*element[float32](b, i)), 0)
	case kernels.Float64:
		return complex(*element[float64](b, i), 0)
	case kernels.Complex64:
		return complex128(*element[complex64](b, i))
	case kernels.Float16:
		return complex(float64(element[device.Float16](b, i).Float32()), 0)
	case kernels.BFloat16:
		return complex(float64(element[device.BFloat16](b, i).Float32()), 0)
	}
	return *element[complex128](b, i)
}

// store rounds z to a floating-point type, as element i.
func store(typ kernels.Type, b []byte, i int, z complex128) {
	switch typ {
	case kernels.Float32:
		*element[float32](b, i) = float32(real(z))
	case kernels.Float64:
		*element[float64](b, i) = real(z)
	case kernels.Complex64:
		*element[complex64](b, i) = complex64(z)
	case kernels.Float16:
		*element[device.Float16](b, i) = float16.Fromfloat32(float32(real(z)))
	case kernels.BFloat16:
		*element[device.BFloat16](b, i) = device.ToBFloat16(float32(real(z)))
	default:
		*element[complex128](b, i) = z
	}
}

// arena keeps memory from one trial for the next, since fresh pages cost more than most of the work on them.
type arena struct{ blocks data }

// block returns the bytes of block i, with any content.
func (a *arena) block(i, bytes int) []byte {
	for len(a.blocks) <= i {
		a.blocks = append(a.blocks, nil)
	}
	if len(a.blocks[i]) < bytes {
		a.blocks[i] = make([]byte, bytes)
		poison(a.blocks[i]) // No timed call is then the first to touch a page.
	}
	return a.blocks[i][:bytes]
}

// generate returns Gaussian inputs, the same on every run. An output is NaN, so that an unwritten element shows.
// Integers are random bits, except that int32 indices are left to tidy.
func (p *problem) generate(a *arena) data {
	d := make(data, len(p.operands))
	for i, op := range p.operands {
		if d[i] = a.block(i+1, op.bytes()); p.isOutput(i) || op.typ == kernels.Int32 {
			poison(d[i])
		} else {
			fillGaussian(op.typ, d[i], i)
		}
	}
	if p.tidy != nil {
		p.tidy(d)
	}
	return d
}

// fillGaussian copies runs from random places in a pool, which is many times faster than drawing each number.
func fillGaussian(typ kernels.Type, b []byte, operand int) {
	const runLength = 1021 // A prime, so that runs do not line up with rows.
	pool, size := gaussianPool(typ), typ.Size()
	parallel.Each(engine.CeilDiv(len(b), runLength*size), func(i int) {
		var random rand.PCG
		random.Seed(uint64(operand), uint64(i))
		start := int(random.Uint64() % uint64(len(pool)/size-runLength))
		copy(b[i*runLength*size:], pool[start*size:][:runLength*size])
	})
}

var pools sync.Map // From a type to its bytes.

// gaussianPool returns elements whose parts are standard normal, or integers of random bits.
func gaussianPool(typ kernels.Type) []byte {
	const parts = 1 << 20
	if typ.IsComplex() {
		typ = typ.Real()
	}
	if pool, ok := pools.Load(typ); ok {
		return pool.([]byte)
	}
	pool := make([]byte, parts*typ.Size())
	if kernels.Int8 <= typ && typ <= kernels.Uint64 {
		_, _ = rand.NewChaCha8([32]byte{}).Read(pool) // It never fails.
		pools.Store(typ, pool)
		return pool
	}
	for i, x := range scalars.Gaussian[float64](0, parts) {
		if typ == kernels.Float16 { // No product is then subnormal, which no bound covers.
			x = math.Copysign(max(math.Abs(x), 0x1p-7), x)
		}
		store(typ, pool, i, complex(x, 0))
	}
	pools.Store(typ, pool)
	return pool
}

// poison sets every bit, which is NaN in any precision.
func poison(b []byte) {
	parallel.Ranges(len(b), func(from, to int) {
		part := b[from:to]
		part[0] = math.MaxUint8
		for done := 1; done < len(part); {
			done += copy(part[done:], part[:min(done, 1<<14)])
		}
	})
}

// affine multiplies each part of each element by scale, and adds shift.
func affine(typ kernels.Type, b []byte, scale, shift float64) {
	if typ.IsDouble() {
		affineOf(values[float64](b), scale, shift)
	} else {
		affineOf(values[float32](b), float32(scale), float32(shift))
	}
}

func affineOf[R float32 | float64](x []R, scale, shift R) {
	parallel.Ranges(len(x), func(from, to int) {
		for i, v := range x[from:to] {
			x[from+i] = v*scale + shift
		}
	})
}

func conjugate(typ kernels.Type, b []byte) {
	if typ.IsDouble() {
		negateOdd(values[float64](b))
	} else {
		negateOdd(values[float32](b))
	}
}

func negateOdd[R float32 | float64](x []R) {
	parallel.Ranges(len(x)/2, func(from, to int) {
		for i := 2*from + 1; i < 2*to; i += 2 {
			x[i] = -x[i]
		}
	})
}
