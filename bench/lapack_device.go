package bench

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/lapack"
)

func onDeviceLAPACK[T lapack.Float](c *lapackCall) planner {
	return func(s *device.Stream, views []engine.View) (call, release func() error, err error) {
		var pivots device.Array[int32]
		named := map[string]device.Array[T]{}
		for i, name := range c.names {
			if name == "pivots" {
				pivots = args.Typed[int32](views[i])
			} else {
				named[name] = args.Typed[T](views[i])
			}
		}
		a, b, tau, spectrum := named["a"], named["b"], named["tau"], named["values"]
		triangle, half := a, c.Uplo
		if c.Trans == lapack.Trans {
			triangle, half = a.T(), otherTriangle(half)
		}
		keep := func(number float64, err error) error {
			c.number = number
			return err
		}
		return map[string]func() error{
			"getrf": func() error { return lapack.Getrf(s, a, pivots) },
			"getrs": func() error { return lapack.Getrs(s, c.Trans, a, pivots, b) },
			"getri": func() error { return lapack.Getri(s, a, pivots) },
			"gesv":  func() error { return lapack.Gesv(s, a, pivots, b) },
			"gecon": func() error { return keep(lapack.Gecon(s, c.Norm, a, c.ANorm)) },
			"potrf": func() error { return lapack.Potrf(s, c.Uplo, a) },
			"potrs": func() error { return lapack.Potrs(s, c.Uplo, a, b) },
			"potri": func() error { return lapack.Potri(s, c.Uplo, a) },
			"posv":  func() error { return lapack.Posv(s, c.Uplo, a, b) },
			"pocon": func() error { return keep(lapack.Pocon(s, c.Uplo, a, c.ANorm)) },
			"trtrs": func() error { return lapack.Trtrs(s, half, c.Diag, triangle, b) },
			"trtri": func() error { return lapack.Trtri(s, c.Uplo, c.Diag, a) },
			"trcon": func() error { return keep(lapack.Trcon(s, c.Norm, c.Uplo, c.Diag, a)) },
			"geqrf": func() error { return lapack.Geqrf(s, a, tau) },
			"orgqr": func() error { return lapack.Orgqr(s, a, tau) },
			"ormqr": func() error { return lapack.Ormqr(s, lapack.Left, c.Trans, a, tau, b) },
			"gels":  func() error { return lapack.Gels(s, a, b) },
			"lange": func() error { return keep(lapack.Lange(s, c.Norm, a)) },
			"lansy": func() error { return keep(lapack.Lansy(s, c.Norm, c.Uplo, a)) },
			"lantr": func() error { return keep(lapack.Lantr(s, c.Norm, c.Uplo, c.Diag, a)) },
			"syev":  func() error { return lapack.Syev(s, c.Uplo, a, spectrum, named["vectors"]) },
			"gesvd": func() error { return lapack.Gesvd(s, a, spectrum, named["u"], named["vt"]) },
		}[c.Stem], nil, nil
	}
}
