package random

import "math/bits"

// block is four consecutive words of a stream.
type block [4]uint32

// philox is Philox4x32-10, whose key is the seed.
func philox(x block, seed uint64) block {
	a, b, c, d := x[0], x[1], x[2], x[3]
	k0, k1 := uint32(seed), uint32(seed>>32)
	for range 10 {
		highA, lowA := bits.Mul32(a, 0xD2511F53)
		highC, lowC := bits.Mul32(c, 0xCD9E8D57)
		a, b, c, d = highC^b^k0, lowC, highA^d^k1, lowA
		k0 += 0x9E3779B9
		k1 += 0xBB67AE85
	}
	return block{a, b, c, d}
}

// source returns word i of x, joined with the next as its high half if words is 2.
func (x *block) source(i uint64, words int) uint64 {
	if words == 1 {
		return uint64(x[i])
	}
	return uint64(x[i]) | uint64(x[i+1])<<32
}
