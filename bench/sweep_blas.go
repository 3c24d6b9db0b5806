package bench

import (
	"fmt"
	"slices"
)

// shapeClass is a sort of shape that calls for its own way of dividing the work.
type shapeClass int

const (
	bulky   shapeClass = iota // No size is short.
	little                    // All are.
	skinny                    // One or two are.
	deep                      // Long sums give a small result.
	batched                   // Little, many times over.
)

var unbatched = []shapeClass{bulky, bulky, little, skinny, skinny, deep}

// blasShare is a number of cases to draw from some routines.
type blasShare struct {
	count int
	has   func(typedRoutine) bool
}

func isGemm(r typedRoutine) bool { return r.stem == "gemm" }

func isOtherLevel3(r typedRoutine) bool { return r.form.level == 3 && !isGemm(r) }

func isLevel(level int) func(typedRoutine) bool {
	return func(r typedRoutine) bool { return r.form.level == level }
}

func routinesWhere(first, second func(typedRoutine) bool) []typedRoutine {
	return slices.DeleteFunc(typedRoutines(), func(r typedRoutine) bool { return !first(r) || !second(r) })
}

func (s *sweep) addBLAS(rival string) {
	add := func(f family, shares ...blasShare) {
		for _, share := range shares {
			routines := routinesWhere(share.has, func(r typedRoutine) bool { return blasFamily(r.typ) == f })
			for i := range share.count {
				s.add(1, func() string {
					r := pick(s, routines...)
					classes := r.shapeClasses()
					return s.blasName(r, classes[i%len(classes)], "")
				}, rival)
			}
		}
	}
	isGemv := func(r typedRoutine) bool { return r.stem == "gemv" }
	for _, f := range []family{singleBLAS, doubleBLAS} {
		add(f, blasShare{28, isGemm}, blasShare{12, isOtherLevel3}, blasShare{7, isGemv}, blasShare{7, isLevel(2)}, blasShare{6, isLevel(1)})
	}
	add(halfBLAS, blasShare{7, isGemm})
}

// shapeClasses has batches only for the routines that a GPU's library can batch.
func (r typedRoutine) shapeClasses() []shapeClass {
	if slices.Contains([]string{"gemm", "gemv", "trsm"}, r.stem) {
		return append(slices.Clone(unbatched), batched)
	}
	return unbatched
}

// blasName draws sizes and options. The routine ignores those that it lacks.
func (s *sweep) blasName(r typedRoutine, class shapeClass, last string) string {
	var sizes []int // m, n and k.
	var band, batch string
	switch r.form.level {
	case 1:
		sizes = s.styled(1, s.between(1<<8, s.vectorBytes/r.typ.Size()), 1)
	case 2:
		sizes = s.matrixShape(r, class)
		band = fmt.Sprint("band=", s.between(1, max(1, min(sizes[0], sizes[1], 1<<10)/4)))
	default:
		sizes = s.productShape(class)
	}
	if class == batched {
		elements := s.vectorBytes / r.typ.Size() / 2
		batch = batchFor(float64(sizes[1]*max(sizes[0], sizes[2])), float64(s.between(elements/128, elements)))
	}
	return r.awkward([3]int(sizes), pick(s, append(r.transposes(), "", "")...),
		s.maybe("lower"), s.maybe("right"), s.maybe("unit"), band, batch, s.maybe("update"), last)
}

// styled makes all the sizes round, odd or prime, or leaves them.
func (s *sweep) styled(sizes ...int) []int {
	style := pick(s, roundSize, roundSize, asDrawn, odd, nextPrime)
	for i, size := range sizes {
		sizes[i] = style(size)
	}
	return sizes
}

func (s *sweep) short() int { return s.between(4, 128) }

func (s *sweep) matrixShape(r typedRoutine, class shapeClass) []int {
	long := s.between(s.level2, 32*s.level2)
	switch {
	case class == little || class == batched:
		return s.styled(2*s.short(), 2*s.short(), 1)
	case r.traits.has(banded) && !r.traits.has(solves):
		return s.styled(long, long, 1)
	case class == skinny && r.takes("m"):
		return s.styled(long, s.short(), 1)
	case class == deep && r.takes("m"):
		return s.styled(s.short(), long, 1)
	}
	return s.styled(s.between(s.level2/8, s.level2), s.between(s.level2/8, s.level2), 1)
}

func (s *sweep) productShape(class shapeClass) []int {
	side := func() int { return s.between(s.level3/8, s.level3*3/2) }
	switch class {
	case bulky:
		return s.styled(side(), side(), side())
	case skinny:
		sizes := pick(s, []int{s.short(), side(), side()}, []int{s.short(), s.short(), s.between(s.level3, 64*s.level3)})
		s.Shuffle(len(sizes), func(i, j int) { sizes[i], sizes[j] = sizes[j], sizes[i] })
		return s.styled(sizes...)
	case deep:
		return s.styled(2*s.short(), 2*s.short(), s.between(2*s.level3, 64*s.level3))
	}
	return s.styled(s.short(), s.short(), s.short())
}
