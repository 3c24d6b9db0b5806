package lapack

import (
	"cmp"
	"math"
	"slices"
)

// pair is what a merge needs of a value and its (right) vector: the vector's elements at the two ends of its block.
type pair struct{ value, first, last float64 }

// merge joins the blocks [from, middle) and [middle, to). A lone row is a merge whose first block is empty.
type merge struct{ from, middle, to int }

func (m merge) size() int { return m.to - m.from }

// slot is one of a merge's pairs, as a pole of the secular equation or as a pair that deflation has already finished.
type slot struct {
	pair
	weight   float64
	vector   int // The child's vector that it stands for.
	partner  int // The vector that took its weight by a rotation, or −1.
	cos, sin float64
}

// secular is the secular equation of a merge. See secular.cl.
type secular struct {
	squared  bool
	slots    []slot
	poles    int // The slots that are not deflated, which come first.
	exponent int // The kernels see values divided by this power of two, which is even.
}

// pose fills the slots from the children's pairs, which fall within each child. For a bidiagonal matrix, alpha and beta
// are the row that joins the children. For a tridiagonal one, beta is the element that does.
func (q *secular) pose(m merge, pairs []pair, alpha, beta float64) {
	if !q.squared {
		alpha = math.Sqrt(math.Abs(beta))
		beta = math.Copysign(alpha, beta)
	}
	left, right := m.middle-1, m.to-1
	for i := range q.slots {
		if right < m.middle || left >= m.from && pairs[left].value <= pairs[right].value {
			p := pairs[left]
			q.slots[i] = slot{pair: pair{p.value, p.first, 0}, weight: alpha * p.last, vector: left, partner: -1}
			left--
		} else {
			p := pairs[right]
			q.slots[i] = slot{pair: pair{p.value, 0, p.last}, weight: beta * p.first, vector: right, partner: -1}
			right--
		}
	}
	if m.from == m.middle {
		q.slots[0].first, q.slots[0].weight = 1, 0
	}
}

// size returns the norm of the poles' matrix, to within a factor of two, and how far a unit change of one weight moves it.
func (q *secular) size() (size, leverage float64) {
	var norm float64
	for _, s := range q.slots[:q.poles] {
		size, norm = max(size, math.Abs(s.value)), math.Hypot(norm, s.weight)
	}
	if q.squared {
		return max(size, norm), 1
	}
	return max(size, norm*norm), norm
}

// deflate sets aside the slots whose weight is negligible, or can be made so by a rotation with a close pole.
// They end up after the poles, the latest first. spare is working memory, as long as the slots.
func (q *secular) deflate(roundoff float64, spare []slot) {
	const floor = 0x1p-1000 // Keeps the tolerance clear of underflow, in a matrix whose norm is about 1.
	q.poles = len(q.slots)
	size, leverage := q.size()
	tolerance := max(4*roundoff*size, floor)

	kept, done := q.slots[:0], spare[:0]
	for i, s := range q.slots {
		switch {
		case q.squared && i == 0 && len(q.slots) > 1:
			kept = append(kept, s) // It stands for the joining row, whatever its weight.
		case math.Abs(s.weight)*leverage <= tolerance:
			done = append(done, s)
		case len(kept) == 0:
			kept = append(kept, s)
		case q.squared && len(kept) == 1 && s.value <= tolerance:
			s.yieldTo(&kept[0])
			s.value *= s.cos
			done = append(done, s)
		case q.squared && len(kept) == 1 || !s.closeTo(&kept[len(kept)-1], tolerance):
			kept = append(kept, s)
		default:
			pole := &kept[len(kept)-1]
			s.yieldTo(pole)
			shift := (s.value - pole.value) * s.sin * s.sin
			pole.value, s.value = pole.value+shift, s.value-shift
			done = append(done, s)
		}
	}
	if q.squared && len(kept) > 1 && math.Abs(kept[0].weight) <= tolerance {
		kept[0].weight = 0
	}
	slices.Reverse(done)
	q.poles = len(kept)
	copy(q.slots[q.poles:], done)

	size, _ = q.size()
	_, q.exponent = math.Frexp(size)
	q.exponent &^= 1
}

// closeTo reports whether the rotation of [slot.yieldTo] leaves a negligible element between the two values.
func (s *slot) closeTo(pole *slot, tolerance float64) bool {
	r := math.Hypot(pole.weight, s.weight)
	return math.Abs((s.value-pole.value)*(pole.weight/r)*(s.weight/r)) <= tolerance
}

// yieldTo rotates the two vectors so that pole has all their weight. The cosine is not negative.
func (s *slot) yieldTo(pole *slot) {
	r := math.Copysign(math.Hypot(pole.weight, s.weight), pole.weight)
	s.partner, s.cos, s.sin = pole.vector, pole.weight/r, s.weight/r
	pole.weight, s.weight = r, 0
	pole.first, s.first = s.cos*pole.first+s.sin*s.first, s.cos*s.first-s.sin*pole.first
	pole.last, s.last = s.cos*pole.last+s.sin*s.last, s.cos*s.last-s.sin*pole.last
}

// scaled returns the pole and weight of a slot as the kernels take them.
func (q *secular) scaled(s *slot) (pole, weight float64) {
	if pole = math.Ldexp(s.value, -q.exponent); q.squared {
		return pole, math.Ldexp(s.weight, -q.exponent)
	}
	return pole, math.Ldexp(s.weight, -q.exponent/2)
}

// root returns the value that the kernels give as a pole and a distance from it.
func (q *secular) root(pole, distance float64) float64 {
	if q.squared {
		return math.Ldexp(math.Sqrt(pole*pole+distance), q.exponent)
	}
	return math.Ldexp(pole+distance, q.exponent)
}

// rank fills order with the numbers of the slots, by falling value. Of equal values the later child's vector comes later,
// which keeps a bidiagonal block's null vector last.
func (q *secular) rank(order []int) {
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(q.slots[j].value, q.slots[i].value), q.slots[i].vector-q.slots[j].vector)
	})
}
