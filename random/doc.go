// Package random fills device arrays with random numbers from Philox4x32-10, a counter-based generator.
//
// A [Generator] is a place in a stream of 32-bit words that its seed fixes. A
// call takes the next words, and gives them to the elements of an array in
// row-major order, whatever its strides. So a seed gives the same integers,
// Poisson counts and uniform numbers on every device and the host, bit for bit,
// and the other distributions to rounding. A Generator is also a source for
// math/rand/v2, which reads the same stream.
//
// A call returns once its work is queued on the stream. One that is refused
// returns an error that names the argument and the cause, and leaves the array
// and the generator as they were.
//
// The numbers are not fit for cryptography.
package random

// Float is the set of types that the continuous distributions fill.
type Float interface{ float32 | float64 }

// Integer is the set of types that [Generator.Bits] and [Generator.Integers] fill.
type Integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}
