package stress

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/clnum/clnum/array"
	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/fft"
	"github.com/clnum/clnum/imaging"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/lapack"
	"github.com/clnum/clnum/random"
	"github.com/clnum/clnum/sparse"
)

// errWrong is a result that came with no error, and is not right.
var errWrong = errors.New("wrong result")

// run is one use of a job. After its first error it does nothing.
type run struct {
	s     *device.Stream
	err   error
	owned []io.Closer
}

func (r *run) do(call func() error) {
	if r.err == nil {
		r.err = call()
	}
}

func (r *run) own[C io.Closer](create func() (C, error)) (c C) {
	r.do(func() (err error) {
		if c, err = create(); err == nil {
			r.owned = append(r.owned, c)
		}
		return err
	})
	return c
}

func (r *run) upload[T device.Element](values []T, shape ...int) device.Array[T] {
	return r.own(func() (device.Array[T], error) { return device.Upload(r.s, values, shape...) })
}

func (r *run) zeros[T device.Element](shape ...int) device.Array[T] {
	return r.own(func() (device.Array[T], error) { return device.New[T](r.s, shape...) })
}

func (r *run) expect(a device.Array[float32], want []float32) {
	got := make([]float32, len(want))
	r.do(func() error { return a.Download(r.s, got) })
	for i := range want {
		if r.err == nil && !(math.Abs(float64(got[i]-want[i])) <= 1e-3*(1+math.Abs(float64(want[i])))) {
			r.err = fmt.Errorf("%w: element %d is %v, not %v", errWrong, i, got[i], want[i])
		}
	}
}

// job does some work of order n on fresh arrays, and checks it.
type job func(r *run, n int)

func (j job) on(s *device.Stream, n int) error {
	r := &run{s: s}
	j(r, n)
	for _, c := range r.owned {
		r.err = cmp.Or(r.err, c.Close())
	}
	return r.err
}

func filled(value float32, n int) []float32 { return slices.Repeat([]float32{value}, n) }

// system returns n·I plus a matrix of ones, which takes a vector of ones to 2n times that. Its eigenvalues are n, and one of 2n.
func (r *run) system(n int) (a, b device.Array[float32]) {
	values := filled(1, n*n)
	for i := range n {
		values[i*n+i] += float32(n)
	}
	return r.upload(values, n, n), r.upload(filled(float32(2*n), n))
}

var jobs = map[string]job{
	"product": func(r *run, n int) {
		a, _ := r.system(n)
		ones, c := r.upload(filled(1, 3*n), n, 3), r.zeros[float32](n, 3)
		r.do(func() error { return blas.Gemm(r.s, 1, a.T(), ones, 0, c) })
		r.expect(c.T(), filled(float32(2*n), 3*n))
	},
	"transform": func(r *run, n int) {
		signal := scalars.Gaussian[float32](1, 2*n)
		x, spectra, back := r.upload(signal, 2, n), r.zeros[complex64](2, n/2+1), r.zeros[float32](2, n)
		plan := r.own(func() (*fft.RealPlan[float32, complex64], error) {
			return fft.NewRealPlan[float32, complex64](r.s.Device(), []int{2, n}, fft.Axes(1), fft.Norm(fft.OverN))
		})
		r.do(func() error { return plan.Forward(r.s, spectra, x) })
		r.do(func() error { return plan.Inverse(r.s, back, spectra) })
		r.expect(back, signal)
	},
	"solve": func(r *run, n int) {
		a, b := r.system(n)
		pivots := r.zeros[int32](n)
		r.do(func() error { return lapack.Gesv(r.s, a, pivots, b) })
		r.expect(b, filled(1, n))
	},
	"eigenvalues": func(r *run, n int) {
		a, values := r.system(n)
		vectors := r.zeros[float32](n, n)
		r.do(func() error { return lapack.Syev(r.s, lapack.Lower, a, values, vectors) })
		r.expect(values, append(filled(float32(n), n-1), float32(2*n)))
	},
	"sort": func(r *run, n int) {
		values := scalars.Gaussian[float32](2, n)
		x := r.upload(values)
		r.do(func() error { return array.Assign(r.s, x, array.Of(x).Scale(2)) })
		r.do(func() error { return array.Sort(r.s, x, x, array.Ascending) })
		for i := range values {
			values[i] *= 2
		}
		r.expect(x, slices.Sorted(slices.Values(values)))
	},
	"random": func(r *run, n int) {
		x := r.zeros[float32](n)
		r.do(func() error { return random.New(1).Uniform(r.s, x, 7, 7.001) })
		r.expect(x, filled(7, n))
	},
	"sparse": func(r *run, n int) {
		var entries []sparse.Triplet[float32]
		for i := range n {
			entries = append(entries, sparse.Triplet[float32]{Row: i, Col: i, Value: 3}, sparse.Triplet[float32]{Row: i, Col: n - 1 - i, Value: 1})
		}
		a := r.own(func() (*sparse.CSR[float32], error) { return sparse.FromTriplets(r.s, n, n, entries) })
		b, x := r.upload(filled(4, n)), r.zeros[float32](n)
		r.do(func() error {
			_, err := sparse.CG(r.s, a, b, x, sparse.Settings{})
			return err
		})
		r.expect(x, filled(1, n))
	},
	"blur": func(r *run, n int) {
		src, dst := r.upload(filled(0.5, 4*n), 4, n), r.zeros[float32](4, n)
		r.do(func() error { return imaging.Gaussian(r.s, dst, src, 1, imaging.Replicate) })
		r.expect(dst, filled(0.5, 4*n))
	},
}
