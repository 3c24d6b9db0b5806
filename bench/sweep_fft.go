package bench

import (
	"fmt"
	"math"
	"slices"

	"github.com/clnum/clnum/fft"
)

// lengthKind is a sort of length, by its prime factors.
type lengthKind struct {
	style func(int) int
	// rough lengths may have a large factor, over which gonum's time grows with the square of the length.
	rough bool
}

var lengthKinds = []lengthKind{
	{powerOfTwo, false}, {fft.NextFastLen, false}, {nextPrime, true}, {powerOfTwo, false}, {fft.NextFastLen, false}, {odd, true}, {asDrawn, true},
}

// addTransforms draws fewer cases than addBLAS, since on a GPU a large one builds a program for each of its lengths.
func (s *sweep) addTransforms(rival string) {
	complexes, reals := []string{"cfft", "zfft"}, []string{"sfft", "dfft"}
	both := slices.Concat(reals, complexes)
	for _, share := range []struct {
		count, rank int
		routines    []string
	}{{21, 1, complexes}, {7, 1, reals}, {7, 2, both}, {3, 3, both}} {
		for i := range share.count {
			s.add(1, func() string {
				shape := s.signalShape(lengthKinds[i%len(lengthKinds)], share.rank)
				return caseName(pick(s, share.routines...), shape, s.signalBatch(shape), s.maybe(inverseOption))
			}, rival)
		}
	}
	s.add(3, s.trigName, rival)
	s.add(2, s.circularName, rival)
	s.add(1, s.filterName, rival)
	s.add(1, s.shortTimeName, rival)
}

func (s *sweep) anyKind() lengthKind { return pick(s, lengthKinds...) }

// length returns one up to about most. Most fit a GPU's local memory, as most in use do.
func (s *sweep) length(kind lengthKind, most int) int {
	const local, longestRough = 1 << 13, 1 << 15
	if kind.rough {
		most = min(most, longestRough)
	}
	return kind.style(pick(s, s.between(8, local), s.between(256, most)))
}

func (s *sweep) signalShape(kind lengthKind, rank int) []int {
	if rank == 1 {
		return []int{s.length(kind, s.mostPoints()/4)}
	}
	shape, side := make([]int, rank), int(math.Round(math.Pow(float64(s.mostPoints()), 1/float64(rank))))
	for i := range shape {
		shape[i] = kind.style(s.between(side>>(8/rank), side))
	}
	return shape
}

// signalBatch fills the device three times in four.
func (s *sweep) signalBatch(shape []int) string {
	large, most := s.mostPoints()/16, s.mostPoints()
	if s.IntN(4) == 0 {
		return batchFor(product(shape), float64(s.between(1<<8, large)))
	}
	return batchFor(product(shape), float64(s.between(large, most)))
}

func (s *sweep) trigName() string {
	shape := s.signalShape(s.anyKind(), pick(s, 1, 1, 2))
	return caseName(pick(s, "sdct", "ddct", "sdst", "ddst"), shape, s.signalBatch(shape), fmt.Sprint("type=", 1+s.IntN(4)))
}

// circularName draws the convolution that peers have.
func (s *sweep) circularName() string {
	shape := s.signalShape(s.anyKind(), 1)
	return caseName(pick(s, "cconv", "zconv"), append(shape, shape...), s.signalBatch(shape), "circular")
}

func (s *sweep) filterName() string {
	n := s.between(1<<10, s.mostPoints()/4)
	return caseName(pick(s, "sconv", "dconv", "cconv", "zconv"), []int{n, s.between(3, 1<<10)},
		s.signalBatch([]int{n}), pick(s, "", "same", "valid"), s.maybe("correlate"))
}

func (s *sweep) shortTimeName() string {
	frame := s.anyKind().style(s.between(1<<6, 1<<12))
	return caseName(pick(s, "sstft", "dstft"), []int{s.between(4*frame, s.mostPoints()/4), frame, frame / pick(s, 2, 4)})
}
