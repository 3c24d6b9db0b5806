package lapack

import (
	"iter"

	"github.com/clnum/clnum/internal/engine"
)

// halfway returns a multiple of unit near the middle of n, which is more than one unit.
func halfway(n, unit int) int { return engine.CeilDiv(n/2, unit) * unit }

// blocks yields the starts and ends of the blocks of a given size that cover n.
func blocks(n, size int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := 0; from < n; from += size {
			if !yield(from, min(from+size, n)) {
				return
			}
		}
	}
}

func blocksBackwards(n, size int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := (engine.CeilDiv(n, size) - 1) * size; from >= 0; from -= size {
			if !yield(from, min(from+size, n)) {
				return
			}
		}
	}
}
