package bench

import (
	"errors"
	"math/bits"
	"math/rand/v2"
)

const powerLawOption = "powerlaw"

// pattern is the places of a square sparse matrix's entries.
type pattern struct {
	order, entries int
	row            func(i int, columns []int32) []int32 // It appends those of row i, rising.
}

func patternOf(size int, powerLaw bool) (pattern, error) {
	if powerLaw {
		return powerLawPattern(size), nil
	}
	if 5*float64(size)*float64(size) > maxElements {
		return pattern{}, errors.New("the stencil has too many entries")
	}
	return stencilPattern(size), nil
}

// stencilPattern joins each point of a square grid to itself and its four neighbours.
func stencilPattern(side int) pattern {
	order := side * side
	return pattern{order, 5*order - 4*side, func(i int, columns []int32) []int32 {
		for k, j := range [...]int{i - side, i - 1, i, i + 1, i + side} {
			if j >= 0 && j < order && (k%2 == 0 || j/side == i/side) {
				columns = append(columns, int32(j))
			}
		}
		return columns
	}}
}

// powerLawPattern has one row half full, two a quarter full, and so on, in a scattered order and with random columns.
func powerLawPattern(order int) pattern {
	p := pattern{order: order}
	length := func(rank int) int { return order >> bits.Len(uint(rank)) }
	for rank := 1; rank <= order; rank *= 2 {
		p.entries += min(rank, order+1-rank) * length(rank)
	}
	p.row = func(i int, columns []int32) []int32 {
		const prime = 2654435761 // Past any order, so that each rank occurs once.
		var random rand.PCG
		random.Seed(uint64(i), 0)
		n := length(1 + i*prime%order)
		for k := range n {
			columns = append(columns, int32(k*(order/n)+int(random.Uint64()%uint64(order/n))))
		}
		return columns
	}
	return p
}

func (p pattern) fill(starts, columns []int32) {
	columns, starts[0] = columns[:0], 0
	for i := range p.order {
		columns = p.row(i, columns)
		starts[i+1] = int32(len(columns))
	}
}
