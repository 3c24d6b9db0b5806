package clnum_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

var (
	nan, inf   = math.NaN(), math.Inf(1)
	transposes = []blas.Transpose{blas.NoTrans, blas.Trans, blas.ConjTrans}
)

// subject is the adapter, with every call forced onto a device, or on the gonum route.
type subject struct {
	clnum.Implementation
	*testing.T
	onGonum bool
}

// holds compares with Go's notation for the values, in which NaN equals NaN.
func (s subject) holds(want string, got any) {
	s.Helper()
	require.Equal(s, want, fmt.Sprint(got))
}

func filled[T kernels.Scalar](n int, v T) []T { return slices.Repeat([]T{v}, n) }

func of[T kernels.Scalar](values ...float64) []T {
	out := make([]T, len(values))
	for i, v := range values {
		out[i] = scalars.From[T](complex(v, 0))
	}
	return out
}

type gemmFunc[T kernels.Scalar] func(tA, tB blas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int)

// TestFaults holds inputs on which other BLAS libraries (B) and gonum (G) have gone wrong.
func TestFaults(t *testing.T) {
	for name, test := range map[string]func(subject){
		"B1 beta 0 reads the output": func(s subject) {
			overwrites(s, s.Sgemm)
			overwrites(s, s.Dgemm)
			overwrites(s, s.Cgemm)
			overwrites(s, s.Zgemm)
			y, zeros := devtest.NaNs[complex128](5), make([]complex128, 25)
			s.Zgemv('N', 5, 5, 1, zeros, 5, zeros, 1, 0, y, 1)
			require.Equal(s, zeros[:5], y)
		},
		"B2 G9 G12 a skipped zero hides NaN": func(s subject) {
			a := []float64{1}
			s.Dger(1, 1, 1, []float64{0}, 1, []float64{nan}, 1, a, 1)
			s.holds("[NaN]", a)
			single, double, want := []float32{1}, []float64{1}, "[NaN] [NaN]"
			if s.onGonum {
				want = "[0] [0]" // The gonum route keeps gonum's way with 0·NaN.
			}
			s.Sgemm('N', 'N', 1, 1, 1, 1, []float32{0}, 1, of[float32](nan), 1, 0, single, 1)
			s.Dgemm('N', 'N', 1, 1, 1, 1, []float64{0}, 1, []float64{nan}, 1, 0, double, 1)
			s.holds(want, fmt.Sprint(single, double))
		},
		"B3 G8 alpha 0 or k 0 reads A": func(s subject) {
			onlyScales(s, s.Sgemm)
			onlyScales(s, s.Dgemm)
			onlyScales(s, s.Cgemm)
			onlyScales(s, s.Zgemm)
			c, z := []complex64{5}, []complex128{5}
			s.Cgbmv('N', 1, 1, 0, 0, 0, of[complex64](nan), 1, []complex64{1}, 1, 2, c, 1)
			s.Zgbmv('N', 1, 1, 0, 0, 0, of[complex128](nan), 1, []complex128{1}, 1, 2, z, 1)
			s.holds("[(10+0i)] [(10+0i)]", fmt.Sprint(c, z))
		},
		// In these two rows gonum's test suite demands gonum's answer. Package blas gives the other.
		"B4 G10 scaling by 0 is a fill, on every route": func(s subject) {
			clears(s, s.Sscal)
			clears(s, s.Dscal)
			clears(s, s.Cscal)
			clears(s, s.Zscal)
			clears(s, s.Csscal)
			clears(s, s.Zdscal)
		},
		"G5 a vector that runs backwards has no norm, on every route": func(s subject) {
			require.InDelta(s, 5, s.Dnrm2(2, []float64{3, 4}, 1), 1e-6)
			require.InDeltaSlice(s, []float64{0, 0, 0, 0}, []float64{
				float64(s.Snrm2(2, []float32{3, 4}, -1)), s.Dnrm2(2, []float64{3, 4}, -1),
				float64(s.Scnrm2(2, []complex64{3, 4}, -1)), s.Dznrm2(2, []complex128{3, 4}, -1),
			}, 1e-6)
		},
		"B5 a norm overflows or underflows": func(s subject) {
			require.InEpsilon(s, 5e20, s.Snrm2(2, []float32{3e20, 4e20}, 1), 1e-6)
			require.InEpsilon(s, 5e-30, s.Snrm2(2, []float32{3e-30, 4e-30}, 1), 1e-6)
			require.InEpsilon(s, 5e-310, s.Dnrm2(2, []float64{3e-310, 4e-310}, 1), 1e-12)
		},
		"B6 a norm turns Inf into NaN": func(s subject) {
			s.holds("+Inf", s.Dnrm2(2, []float64{0, -inf}, 1))
			s.holds("+Inf", s.Dnrm2(3, []float64{1, -inf, -inf}, 1))
		},
		"B7 an edge tile with one operand transposed": func(s subject) {
			for _, n := range []int{7, 11, 15} {
				b, want := make([]float32, n), filled[float32](n+16, 99)
				for j := range b {
					b[j], want[j] = float32(j+1), float32(2*j+2)
				}
				first, second := filled[float32](n+16, 99), filled[float32](n+16, 99)
				s.Sgemm('T', 'N', 1, n, 1, 1, []float32{2}, 1, b, n, 0, first, n)
				s.Sgemm('N', 'T', 1, n, 1, 1, []float32{2}, 1, b, 1, 0, second, n)
				require.Equal(s, [][]float32{want, want}, [][]float32{first, second})
			}
		},
		"B8 offsets": func(s subject) {
			c := filled[float32](8, 99)
			s.Sgemm('N', 'N', 2, 2, 2, 1, []float32{99, 1, 2, 3, 4, 99}[1:], 2, []float32{99, 99, 5, 6, 7, 8, 99}[2:], 2, 0, c[3:], 2)
			s.holds("[99 99 99 19 22 43 50 99]", c)
			s.holds("2", s.Isamax(5, []float32{99, 1, 2, 9, 3, 4, 99}[1:], 1))
		},
		"B9 G2 a negative increment": func(s subject) {
			for inc, want := range map[[2]int]string{{-1, 1}: "[6 8 3 4]", {1, -1}: "[4 3 8 6]", {-1, -1}: "[8 6 4 3]"} {
				single, double := make([]float32, 4), make([]float64, 4)
				s.Sger(2, 2, 1, []float32{1, 2}, inc[0], []float32{3, 4}, inc[1], single, 2)
				s.Dger(2, 2, 1, []float64{1, 2}, inc[0], []float64{3, 4}, inc[1], double, 2)
				s.holds(want, single)
				s.holds(want, double)
			}
		},
		"B10 one vector takes the other's increment": func(s subject) {
			a := make([]float64, 4)
			s.Dsyr2('U', 2, 1, []float64{1, 2}, 1, []float64{3, 99, 4}, 2, a, 2)
			s.holds("[6 10 0 16]", a)
		},
		"B11 B12 the largest of ties, nothing or NaN": func(s subject) {
			var got []int
			for _, x := range [][]float64{{1, -3, 3}, {0, 0}, {}, filled(5000, 7.0), {nan, 0, 2}, {0, nan, 2}} {
				got = append(got, s.Idamax(len(x), x, 1))
			}
			s.holds("[1 0 -1 0 0 2]", got)
		},
		"B13 wrong above a size": func(s subject) {
			skipIfPosing(s.T)
			exact(s, s.Sgemm, 1151, 3, 5)
			exact(s, s.Sgemm, 1152, 3, 5)
			exact(s, s.Cgemm, 255, 3, 5)
			exact(s, s.Cgemm, 256, 3, 5)
		},
		"B14 a solve never returns": func(s subject) {
			b := []float32{-1, -1, 0.5}
			s.Strsm('L', 'L', 'N', 'N', 3, 1, 1, []float32{1, 0, 0, 2, -1, 0, 3, -2, 1}, 3, b, 1)
			s.holds("[-1 -1 1.5]", b)
		},
		"B15 G4 a float32 sum stops growing": func(s subject) {
			const n = 1 << 25
			ones := filled[float32](n, 1)
			require.EqualValues(s, n, s.Sdot(n, ones, 1, ones, 1))
			require.EqualValues(s, n, s.Sasum(n, ones, 1))
			require.InEpsilon(s, math.Sqrt(n), s.Snrm2(n, ones, 1), 1e-6)
		},
		"B16 size arithmetic wraps": func(s subject) {
			skipIfPosing(s.T)
			exact(s, s.Sgemm, 2048, 1, 1)
		},
		"G1 gemv clears past the vector": func(s subject) {
			for _, trans := range transposes {
				single, double := filled[float32](4, 9), filled[float64](4, 9)
				s.Sgemv(trans, 2, 2, 1, []float32{1, 0, 0, 1}, 2, []float32{1, 2}, 1, 0, single, 1)
				s.Dgemv(trans, 2, 2, 1, []float64{1, 0, 0, 1}, 2, []float64{1, 2}, 1, 0, double, 1)
				s.holds("[1 2 9 9] [1 2 9 9]", fmt.Sprint(single, double))
			}
		},
		"G6 an empty sum loses alpha": func(s subject) {
			s.holds("3", s.Sdsdot(0, 3, nil, 1, nil, 1))
			s.holds("7", s.Sdsdot(1, 3, []float32{2}, 1, []float32{2}, 1))
		},
		"G7 syrk reads the output at beta 0": func(s subject) {
			single, double := of[float32](nan), []float64{nan}
			s.Ssyrk('L', 'T', 1, 1, 1, []float32{2}, 1, 0, single, 1)
			s.Dsyrk('L', 'T', 1, 1, 1, []float64{2}, 1, 0, double, 1)
			s.holds("[4] [4]", fmt.Sprint(single, double))
		},
		"the imaginary part of a Hermitian diagonal is read": func(s subject) {
			for _, trans := range []blas.Transpose{blas.NoTrans, blas.ConjTrans} {
				for _, f := range [][3]float32{{1, 1, 1}, {1, 2, 1}, {0, 2, 1}, {1, 2, 0}} {
					alpha, beta, k, a := f[0], f[1], int(f[2]), []complex64{1}
					c := filled(2, complex(5, float32(nan)))
					s.Cherk('U', trans, 1, k, 2*alpha, a, 1, beta, c, 1)
					s.Cher2k('L', trans, 1, k, complex(alpha, 0), a, 1, a, 1, beta, c[1:], 1)
					require.Equal(s, filled(2, complex(2*alpha*f[2]+5*beta, 0)), c, "%c %v", trans, f)
				}
			}
		},
		"G11 Inf hides NaN in a complex norm": func(s subject) {
			s.holds("NaN", s.Scnrm2(2, of[complex64](inf, nan), 1))
			s.holds("NaN", s.Dznrm2(2, of[complex128](inf, nan), 1))
			s.holds("+Inf", s.Dznrm2(2, of[complex128](inf, nan, 1), 2))
		},
	} {
		t.Run(name, func(t *testing.T) { onEachRoute(t, test) })
	}
}

func onEachRoute(t *testing.T, test func(subject)) {
	onDevice(t, func(t *testing.T, d *device.Device) {
		test(subject{clnum.BLAS(d, clnum.Offload(clnum.Always)), t, d.Info().Kind == device.Host})
	})
}

func overwrites[T kernels.Scalar](s subject, gemm gemmFunc[T]) {
	identity := []T{1, 0, 0, 1}
	for _, tA := range transposes {
		for _, tB := range transposes {
			c := devtest.NaNs[T](4)
			gemm(tA, tB, 2, 2, 2, 1, identity, 2, identity, 2, 0, c, 2)
			require.Equal(s, identity, c)
		}
	}
}

func onlyScales[T kernels.Scalar](s subject, gemm gemmFunc[T]) {
	for k, alpha := range []T{1, 0} {
		c := []T{5}
		gemm('N', 'N', 1, 1, k, alpha, devtest.NaNs[T](1), 1, []T{1}, 1, 2, c, 1)
		require.Equal(s, []T{10}, c)
	}
}

func clears[T, S kernels.Scalar](s subject, scal func(n int, alpha S, x []T, inc int)) {
	x := of[T](nan, inf, 1, 9)
	scal(3, 0, x, 1)
	s.holds(fmt.Sprint(of[T](0, 0, 0, 9)), x)
}

// exact multiplies n×n matrices of small integers, which repeat every p rows of A and q columns of B.
func exact[T kernels.Scalar](s subject, gemm gemmFunc[T], n, p, q int) {
	table := func(f func(i, j int) int) []T {
		m := make([]T, n*n)
		for at := range m {
			m[at] = scalars.From[T](complex(float64(f(1+at/n%p, 1+at%n%q)), 0))
		}
		return m
	}
	c := devtest.NaNs[T](n * n)
	gemm('N', 'N', n, n, n, 1, table(func(i, _ int) int { return i }), n, table(func(_, j int) int { return j }), n, 0, c, n)
	require.True(s, slices.Equal(table(func(i, j int) int { return n * i * j }), c), "order %d", n)
}

// The terms differ, so that a block paired with the wrong one shows.
func TestLongSumsInSinglePrecision(t *testing.T) {
	const n = 150_001
	x, y := scalars.Gaussian[complex64](1, 2*n), scalars.Gaussian[complex64](2, 3*n)
	wideX, wideY := scalars.Widen(x), scalars.Widen(y)
	onEachRoute(t, func(s subject) {
		for _, inc := range [][2]int{{1, 1}, {-2, 3}, {2, -1}, {-1, -3}} {
			miss := s.Zdotc(n, wideX, inc[0], wideY, inc[1]) - complex128(s.Cdotc(n, x, inc[0], y, inc[1]))
			require.Less(s, math.Hypot(real(miss), imag(miss)), 0.05, inc)
			require.InDelta(s, s.Dznrm2(n, wideX, inc[0]), s.Scnrm2(n, x, inc[0]), 0.05)
		}
		require.InEpsilon(s, s.Dzasum(n, wideX, 2), s.Scasum(n, x, 2), 1e-4)
	})
}
