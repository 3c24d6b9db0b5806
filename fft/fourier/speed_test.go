package fourier_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	gonum "gonum.org/v1/gonum/dsp/fourier"

	"github.com/clnum/clnum/fft/fourier"
	"github.com/clnum/clnum/internal/scalars"
)

// The primes and their multiples lie on both sides of where the host leaves gonum, and the long lengths of where a
// device takes over.
var timedLengths = []int{2, 16, 97, 256, 257, 386, 509, 571, 758, 1000, 1009, 1018, 1544, 3001, 3032, 4072, 4096, 4568, 16384, 32768, 65536, 1 << 20}

// BenchmarkBesideGonum reports the time of a call, and how it compares with gonum's. A "new" call makes its plan too.
func BenchmarkBesideGonum(b *testing.B) {
	for _, n := range timedLengths {
		x, y := scalars.Gaussian[float64](1, n), make([]float64, n)
		z, w := scalars.Gaussian[complex128](1, n), make([]complex128, n)
		half := w[:n/2+1]
		cmplx, theirCmplx := fourier.NewCmplxFFT(n), gonum.NewCmplxFFT(n)
		reals, theirReals := fourier.NewFFT(n), gonum.NewFFT(n)
		cosines, theirCosines := fourier.NewDCT(n+1), gonum.NewDCT(n+1)
		quarter, theirQuarter := fourier.NewQuarterWaveFFT(n), gonum.NewQuarterWaveFFT(n)
		long, longOut := scalars.Gaussian[float64](1, n+1), make([]float64, n+1)
		for _, c := range []struct {
			name         string
			ours, theirs func()
		}{
			{"complex", func() { cmplx.Coefficients(w, z) }, func() { theirCmplx.Coefficients(w, z) }},
			{"real", func() { reals.Coefficients(half, x) }, func() { theirReals.Coefficients(half, x) }},
			{"dct", func() { cosines.Transform(longOut, long) }, func() { theirCosines.Transform(longOut, long) }},
			{"quarter", func() { quarter.CosSequence(y, x) }, func() { theirQuarter.CosSequence(y, x) }},
			{"new", func() { fourier.NewFFT(n).Coefficients(half, x) }, func() { gonum.NewFFT(n).Coefficients(half, x) }},
		} {
			b.Run(fmt.Sprint(c.name, "/", n), func(b *testing.B) { compareTimes(b, c.ours, c.theirs, 1+2048/n) })
		}
	}
}

// compareTimes lets the two take turns and keeps the best turn of each, so that a busy machine favours neither. gonum's
// time changes by a tenth with the alignment of the stack, so the turns run at several depths.
func compareTimes(b *testing.B, ours, theirs func(), calls int) {
	our, their := math.Inf(1), math.Inf(1)
	for b.Loop() {
		for depth := range 4 {
			our, their = min(our, timeAt(depth, ours, calls)), min(their, timeAt(depth, theirs, calls))
		}
	}
	b.ReportMetric(our, "ns/op")
	b.ReportMetric(our-their, "extra-ns/op")
	b.ReportMetric(our/their, "times-gonum")
}

// timeAt returns the nanoseconds of a call that is made this many frames further down the stack.
func timeAt(depth int, call func(), calls int) float64 {
	if depth > 0 {
		return timeAt(depth-1, call, calls)
	}
	start := time.Now()
	for range calls {
		call()
	}
	return float64(time.Since(start)) / float64(calls)
}
