package random

import (
	"math"
	"math/bits"
	"slices"

	"github.com/clnum/clnum/internal/engine"
)

// retries bounds the words that a bounded integer may refuse. Each is refused less than half the time.
const retries = 64

// onHost does what draw.cl does.
func (j *job) onHost[T Float | Integer]() error {
	data, err := engine.HostData[T](j.dst.Buf)
	var steps []uint64
	if err == nil && j.op == opPoisson {
		steps, err = engine.HostData[uint64](j.steps)
	}
	if err != nil {
		return err
	}
	data = data[j.dst.Offset:][:j.dst.Len()]
	position := j.take()
	x := j.g.block(position)
	for i := 0; i < len(data); i++ {
		if position%4 == 0 && i > 0 {
			x = j.g.block(position)
		}
		at := position % 4
		position += uint64(j.words)
		switch source := x.source(at, j.words); j.op {
		case opBits:
			data[i] = T(source)
		case opBounded:
			data[i] = T(j.bounded(x, at))
		case opPoisson:
			reached, _ := slices.BinarySearch(steps, source>>1+1)
			data[i] = T(j.low + uint64(reached))
		case opUniform:
			// The conversion rounds the product once, and keeps it from being fused with the sum.
			data[i] = min(T(j.fraction(source)*j.scale)+T(j.shift), T(j.largest))
		case opExponential:
			data[i] = T(math.Abs(math.Log(j.positiveFraction(source))) * j.scale)
		default:
			first, second := j.normals(source, x.source(position%4, j.words))
			position += uint64(j.words)
			data[i] = T(first)
			if i++; i < len(data) {
				data[i] = T(second)
			}
		}
	}
	return nil
}

func (j *job) bounded(x block, at uint64) uint64 {
	shift := 64 - 32*j.words // Puts a single word at the top.
	for tries := 0; ; tries++ {
		high, low := bits.Mul64(x.source(at, j.words)<<shift, j.count)
		if low>>shift >= j.threshold || tries == retries {
			return j.low + high
		}
		x = philox(x, j.g.seed)
	}
}

// fraction is in [0, 1).
func (j *job) fraction(source uint64) float64 {
	if j.words == 1 {
		return float64(source%(1<<24)) * 0x1p-24
	}
	return float64(source%(1<<53)) * 0x1p-53
}

// positiveFraction is in (0, 1]. In float32 it uses the whole word, for the sake of the tails.
func (j *job) positiveFraction(source uint64) float64 {
	if j.words == 1 {
		return float64(float32(uint32(source))*0x1p-32 + 0x1p-33)
	}
	return j.fraction(source) + 0x1p-53
}

func (j *job) normals(length, turn uint64) (first, second float64) {
	radius := math.Sqrt(-2 * math.Log(j.positiveFraction(length)))
	// Taking out the nearest quarter turn first keeps the angle's rounding small.
	turn <<= 64 - 32*j.words
	sine, cosine := math.Sincos(float64(int64(turn<<2)) * (math.Pi * 0x1p-65))
	for range (turn + 1<<61) >> 62 {
		sine, cosine = cosine, -sine
	}
	first, second = cosine*radius*j.scale+j.shift, sine*radius*j.scale+j.shift
	if j.op == opLogNormal {
		return math.Exp(first), math.Exp(second)
	}
	return first, second
}
