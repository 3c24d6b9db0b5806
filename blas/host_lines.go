package blas

import (
	"math"

	"github.com/clnum/clnum/internal/scalars"
)

// lineOf returns a stored line of one matrix of a batch, from place 0.
func lineOf[T Scalar](a *lines, data []T, item, i int, conj bool) run[T] {
	return run[T]{data, a.start(i) + item*a.batch, a.column, conj}
}

func (h host[T]) matVec(p matVec, w sweep) error {
	data, err := hostData[T](p.a.matrix, p.x, p.y)
	if err != nil {
		return err
	}
	outputs, inputs := p.sizes()
	alpha, beta, sums := scalars.From[T](p.alpha), scalars.From[T](p.beta), run[T]{data: make([]T, outputs), stride: 1}
	for item := range p.batch {
		x, y := rowOf(p.x.item(item), data[1]), rowOf(p.y.item(item), data[2])
		if !x.plain() && x.stride != 0 { // gonum is faster on a copy, but one of a broadcast may not fit in memory.
			x = run[T]{data: gather(p.x.item(item), data[1], 1, inputs), stride: 1}
		}
		clear(sums.data)
		for i := range p.a.m {
			from, to := p.a.span(i)
			along := lineOf(&p.a, data[0], item, i, w.conjAlong)
			if w.along {
				sums.data[i] += h.dot(along.from(from), x.from(from), to-from)
			}
			if w.across {
				h.axpy(x.get(i), lineOf(&p.a, data[0], item, i, w.conjAcross).from(from), sums.from(from), to-from)
			}
			switch {
			case w.unitDiagonal:
				sums.data[i] += x.get(i)
			case w.storedDiagonal:
				sums.data[i] += scalars.Times(along.get(i), x.get(i))
			case w.realDiagonal:
				sums.data[i] += scalars.Times(realPart(along.get(i)), x.get(i))
			}
		}
		for i, sum := range sums.data {
			y.set(i, scalars.Times(alpha, sum)+scaled(beta, y.get(i)))
		}
	}
	return nil
}

func (h host[T]) update(u update) error {
	data, err := hostData[T](u.a.matrix, u.x, u.y)
	alpha := scalars.From[T](u.alpha)
	for item := 0; err == nil && item < u.batch; item++ {
		x, y := rowOf(u.x.item(item), data[1]), rowOf(u.y.item(item), data[2])
		for i := range u.a.m {
			from, to := u.a.span(i)
			line := lineOf(&u.a, data[0], item, i, false)
			h.axpy(scalars.Times(alpha, x.get(i)), y.from(from), line.from(from), to-from)
			if u.twoTerms {
				mirrored := rowOf(u.x.item(item).conjugated(u.hermitian), data[1])
				h.axpy(scalars.ConjIf(u.hermitian, scalars.Times(alpha, y.get(i))), mirrored.from(from), line.from(from), to-from)
			}
			if u.hermitian {
				line.set(i, realPart(line.get(i)))
			}
		}
	}
	return err
}

func (host[T]) repack(a lines, full matrix, batch int, packing bool) error {
	data, err := hostData[T](a.matrix, full)
	for item := 0; err == nil && item < batch; item++ {
		for i := range a.m {
			src, dst := lineOf(&a, data[0], item, i, a.conj), rowOf(full.item(item).at(i, 0), data[1])
			if packing {
				src, dst = dst, src
			}
			for j, end := a.span(i); j < end; j++ {
				dst.set(j, src.get(j))
			}
		}
	}
	return err
}

func (h host[T]) solve(t triangular) error {
	data, err := hostData[T](t.a.matrix, t.b)
	if err != nil {
		return err
	}
	alpha, x, strict := scalars.From[T](t.alpha), run[T]{data: make([]T, t.a.n), stride: 1}, t.a.strict()
	for number := range t.batch * t.columns {
		item := number / t.columns
		b := rowOf(t.b.item(item).at(0, number%t.columns).transposed(), data[1])
		for i := range x.data {
			x.data[i] = scalars.Times(alpha, b.get(i))
		}
		for i := range t.a.n {
			if t.a.upper() {
				i = t.a.n - 1 - i
			}
			from, to := strict.span(i)
			line := lineOf(&t.a, data[0], item, i, t.a.conj)
			if !t.a.transposed {
				x.data[i] -= h.dot(line.from(from), x.from(from), to-from)
			}
			if !t.unit {
				x.data[i] = over(x.data[i], line.get(i))
			}
			if t.a.transposed {
				h.axpy(-x.data[i], line.from(from), x.from(from), to-from)
			}
			b.set(i, x.data[i])
		}
	}
	return nil
}

func (h host[T]) mend(p product) error {
	data, err := hostData[T](p.a, p.b, p.c)
	for item := 0; err == nil && item < p.Batch; item++ {
		visit(p.c.item(item), data[2], p.M, p.N, func(x *T, i, j int) {
			if z := scalars.Wide(*x); !math.IsNaN(real(z)) && !math.IsNaN(imag(z)) {
				return
			}
			from, to := 0, i+1
			if p.triangles&upperA != 0 {
				from, to = i, p.K
			}
			row, column := rowOf(p.a.item(item).at(i, from), data[0]), rowOf(p.b.item(item).at(from, j).transposed(), data[1])
			*x = scalars.Times(scalars.From[T](p.alpha), h.dot(row, column, to-from))
		})
	}
	return err
}
