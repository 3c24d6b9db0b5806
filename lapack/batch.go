package lapack

import "slices"

func (r *routine) firstMatrices() []matrices {
	of := make([]matrices, len(r.operands))
	for i := range r.operands {
		v := &r.operands[i].View
		of[i] = matrices{buf: v.Buf, offset: v.Offset, column: v.Strides[v.Rank-1], count: 1, m: 1, n: v.Shape[v.Rank-1]}
		if r.operands[i].Axes == 2 {
			of[i].m, of[i].row = v.Shape[v.Rank-2], v.Strides[v.Rank-2]
		}
	}
	return of
}

// eachPart takes checked operands. It goes through the batch in row-major order, so that matrices keep their numbers.
func (r *routine) eachPart(do func(first int, of []matrices)) {
	last := &r.operands[len(r.operands)-1]
	shape, inner := last.View.Shape[:last.View.Rank-last.Axes], r.firstMatrices()
	for len(shape) > 0 && r.merge(inner, len(shape)-1) {
		shape = shape[:len(shape)-1]
	}
	parts := min(inner[0].count, 1)
	for _, extent := range shape {
		parts *= extent
	}
	for part := range parts {
		of, rest := slices.Clone(inner), part
		for axis, extent := range slices.Backward(shape) {
			for i := range of {
				of[i].offset += rest % extent * r.operands[i].View.Strides[axis]
			}
			rest /= extent
		}
		do(part*inner[0].count, of)
	}
}

// merge extends the batches over one more axis, if it goes on where each of them ends.
func (r *routine) merge(of []matrices, axis int) bool {
	extent := r.operands[0].View.Shape[axis]
	for i, a := range of {
		if extent > 1 && a.count > 1 && r.operands[i].View.Strides[axis] != a.count*a.next {
			return false
		}
	}
	for i := range of {
		if of[i].count == 1 {
			of[i].next = r.operands[i].View.Strides[axis]
		}
		of[i].count *= extent
	}
	return true
}
