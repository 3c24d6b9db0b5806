package bench

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/cmplxs"

	"github.com/clnum/clnum/bench/internal/parallel"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/kernels"
)

// judgeFFT has two references. The host's fast transform covers whole signals, but in complex128 it is no more exact
// than what it judges, and on the host device it is the same code. So the error comes from sums by the definition.
func judgeFFT[T fft.Complex](got, src []T, shape []int, inverse bool) Accuracy {
	e := errorByDefinition(got, src, shape, inverse)
	return Accuracy{
		Error: Number(e),
		Worst: Number(max(e, worstSignal(got, src, shape, inverse))),
		Bound: Number(fftBound(int(product(shape)), kernels.TypeOf[T]())),
	}
}

// worstSignal returns the largest relative error among signals that are spread over the batch, its ends included.
func worstSignal[T fft.Complex](got, src []T, shape []int, inverse bool) float64 {
	const sampledElements = 1 << 20
	size := int(product(shape))
	batch := len(src) / size
	transforms := make([]dft.Transform, len(shape))
	for axis, n := range shape {
		transforms[axis] = dft.New(n)
	}
	errs := make([]float64, min(batch, max(2, sampledElements/size)))
	parallel.Ranges(len(errs), func(from, to int) {
		want, have := make([]complex128, size), make([]complex128, size)
		for i := from; i < to; i++ {
			start := i * (batch - 1) / max(1, len(errs)-1) * size
			alongAxes(want, src[start:start+size], shape, func(axis int, line []complex128) {
				if transforms[axis].Forward(line); inverse {
					slices.Reverse(line[1:])
				}
			})
			convert(have, got[start:start+size])
			errs[i] = cmplxs.Distance(have, want, 2) / cmplxs.Norm(want, 2)
		}
	})
	return slices.Max(errs)
}

// errorByDefinition returns the relative error of some bins, drawn from the whole batch.
func errorByDefinition[T fft.Complex](got, src []T, shape []int, inverse bool) float64 {
	const terms, fewest, most = 1 << 23, 16, 2048
	size := int(product(shape))
	roots := make([][]complex128, len(shape))
	for axis, n := range shape {
		roots[axis] = make([]complex128, n)
		parallel.Each(n, func(k int) { roots[axis][k] = dft.Root(k, n) })
		if inverse {
			slices.Reverse(roots[axis][1:])
		}
	}
	count := min(max(terms/size, fewest), most)
	want, have := make([]complex128, count), make([]complex128, count)
	parallel.Each(count, func(i int) {
		at := rand.New(rand.NewPCG(uint64(i), 0)).IntN(len(got))
		want[i], have[i] = sumBin(src[at-at%size:][:size], at%size, roots), complex128(got[at])
	})
	return cmplxs.Distance(have, want, 2) / cmplxs.Norm(want, 2)
}

// sumBin returns one bin of the transform of x, which has an axis for each table of roots. Compensation keeps the
// error near one rounding in float64 at any length.
func sumBin[T fft.Complex](x []T, bin int, roots [][]complex128) complex128 {
	n := len(roots[0])
	inner := len(x) / n
	var sum, lost complex128
	phase, step := 0, bin/inner
	for j := range n {
		term := complex128(x[j*inner])
		if len(roots) > 1 {
			term = sumBin(x[j*inner:][:inner], bin%inner, roots[1:])
		}
		term *= roots[0][phase]
		next := sum + term
		added := next - sum
		lost += (sum - (next - added)) + (term - added)
		sum = next
		if phase += step; phase >= n {
			phase -= n
		}
	}
	return sum + lost
}
