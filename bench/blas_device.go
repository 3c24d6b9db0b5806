package bench

import (
	gonumblas "gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/blas"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/dropin"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
)

// placed is a call whose operands are on a device.
type placed struct {
	*blasCall
	stream *device.Stream
	views  []engine.View
}

func (c *blasCall) onDevice(s *device.Stream, v []engine.View) (call, release func() error, err error) {
	if c.problem.paired {
		v = []engine.View{v[0].Index(0, 0), v[0].Index(0, 1)}
	}
	bind := map[kernels.Type]func(placed) func() error{
		kernels.Float32: scalarCall[float32, float32], kernels.Float64: scalarCall[float64, float64],
		kernels.Complex64: scalarCall[complex64, float32], kernels.Complex128: scalarCall[complex128, float64],
		kernels.Float16: halfCall[device.Float16], kernels.BFloat16: halfCall[device.BFloat16],
	}[c.typ]
	return bind(placed{c, s, v}), nil, nil
}

// stored returns the array of this name, if the routine has one.
func stored[T kernels.Element](p placed, name string) device.Array[T] {
	switch a := p.array(name); {
	case a == nil:
		return device.Array[T]{}
	case a.axes == 0 && p.spec.batch == 1:
		return args.Typed[T](p.views[a.operand].Index(0, 0))
	default:
		return args.Typed[T](p.views[a.operand])
	}
}

// scalarCall returns the call of a routine on T, whose real type is R.
func scalarCall[T kernels.Scalar, R float32 | float64](p placed) func() error {
	s, side, uplo, diag := p.stream, p.side, p.uplo, p.diag
	alpha, beta, sin := scalars.From[T](p.alpha), scalars.From[T](p.beta), scalars.From[T](p.rotation[0][1])
	realAlpha, realBeta, cos, params := real(p.alpha), real(p.beta), real(p.rotation[0][0]), p.rotmParams()
	data, x, y, c := stored[T](p, "a"), stored[T](p, "x"), stored[T](p, "y"), stored[T](p, "c")
	a, b := dropin.Applied(p.ta, data), dropin.Applied(p.tb, stored[T](p, "b"))
	if p.takes("k") && !p.takes("tb") { // One flag transposes both factors.
		b = dropin.Applied(p.ta, b)
	}
	if p.takes("diag") && p.ta != gonumblas.NoTrans { // clnum names the triangle of the view.
		uplo = otherTriangle(uplo)
	}
	var band blas.Band[T]
	if m := p.array("a"); p.traits.has(banded) {
		band = dropin.Applied(p.ta, blas.BandOf(data, m.cols, m.below, m.above))
	}
	pack, packedC := dropin.Applied(p.ta, blas.PackedOf(p.uplo, data)), blas.PackedOf(p.uplo, c)
	conjX, conjY, realX, realY := x.Conj(), y.Conj(), stored[R](p, "x"), stored[R](p, "y")
	sum, norm, index := stored[T](p, "result"), stored[R](p, "result"), stored[int64](p, "result")
	narrowX, narrowY, wideSum := stored[float32](p, "x"), stored[float32](p, "y"), stored[float64](p, "result")
	over := func(z T) blas.Ratio[T] {
		return blas.Ratio[T]{Const: z / ratio, Num: stored[T](p, "num"), Den: stored[T](p, "den")}
	}
	alphaRatio, betaRatio, name := over(alpha), over(beta), p.stem
	if p.spec.has("ratio") {
		name += "/ratio"
	}
	return map[string]func() error{
		"copy":        func() error { return blas.Copy(s, x, y) },
		"swap":        func() error { return blas.Swap(s, x, y) },
		"scal":        func() error { return blas.Scal(s, alpha, x) },
		"scal/ratio":  func() error { return blas.ScalRatio(s, alphaRatio, x) },
		"axpy":        func() error { return blas.Axpy(s, alpha, x, y) },
		"axpby":       func() error { return blas.Axpby(s, alpha, x, beta, y) },
		"axpby/ratio": func() error { return blas.AxpbyRatio(s, alphaRatio, x, betaRatio, y) },
		"rot":         func() error { return blas.Rot(s, x, y, cos, sin) },
		"rotm":        func() error { return blas.Rotm(s, realX, realY, params) },
		"dot":         func() error { return blas.DotTo(s, x, y, sum) },
		"dotu":        func() error { return blas.DotTo(s, x, y, sum) },
		"dotc":        func() error { return blas.DotTo(s, conjX, y, sum) },
		"sdot":        func() error { return blas.DsdotTo(s, narrowX, narrowY, wideSum) },
		"sum":         func() error { return blas.SumTo(s, x, sum) },
		"asum":        func() error { return blas.AsumTo(s, x, norm) },
		"nrm2":        func() error { return blas.Nrm2To(s, x, norm) },
		"amax":        func() error { return blas.IamaxTo(s, x, index) },
		"amin":        func() error { return blas.IaminTo(s, x, index) },

		"gemv":     func() error { return blas.Gemv(s, alpha, a, x, beta, y) },
		"gbmv":     func() error { return blas.Gbmv(s, alpha, band, x, beta, y) },
		"symv":     func() error { return blas.Symv(s, uplo, alpha, a, x, beta, y) },
		"sbmv":     func() error { return blas.Sbmv(s, alpha, band, x, beta, y) },
		"spmv":     func() error { return blas.Spmv(s, alpha, pack, x, beta, y) },
		"hemv":     func() error { return blas.Hemv(s, uplo, alpha, a, x, beta, y) },
		"hbmv":     func() error { return blas.Hbmv(s, alpha, band, x, beta, y) },
		"hpmv":     func() error { return blas.Hpmv(s, alpha, pack, x, beta, y) },
		"trmv":     func() error { return blas.Trmv(s, uplo, diag, a, x) },
		"tbmv":     func() error { return blas.Tbmv(s, diag, band, x) },
		"tpmv":     func() error { return blas.Tpmv(s, diag, pack, x) },
		"trsv":     func() error { return blas.Trsv(s, uplo, diag, a, x) },
		"tbsv":     func() error { return blas.Tbsv(s, diag, band, x) },
		"tpsv":     func() error { return blas.Tpsv(s, diag, pack, x) },
		"ger":      func() error { return blas.Ger(s, alpha, x, y, a) },
		"geru":     func() error { return blas.Ger(s, alpha, x, y, a) },
		"gerc":     func() error { return blas.Ger(s, alpha, x, conjY, a) },
		"syr":      func() error { return blas.Syr(s, uplo, alpha, x, a) },
		"spr":      func() error { return blas.Spr(s, alpha, x, pack) },
		"her":      func() error { return blas.Her(s, uplo, realAlpha, x, a) },
		"hpr":      func() error { return blas.Hpr(s, realAlpha, x, pack) },
		"syr2":     func() error { return blas.Syr2(s, uplo, alpha, x, y, a) },
		"spr2":     func() error { return blas.Spr2(s, alpha, x, y, pack) },
		"her2":     func() error { return blas.Her2(s, uplo, alpha, x, y, a) },
		"hpr2":     func() error { return blas.Hpr2(s, alpha, x, y, pack) },
		"trttp":    func() error { return blas.Trttp(s, a, packedC) },
		"tpttr":    func() error { return blas.Tpttr(s, pack, c) },
		"geam":     func() error { return blas.Geam(s, alpha, a, beta, b, c) },
		"omatcopy": func() error { return blas.Geam(s, alpha, a, 0, a, c) },
		"dgmm":     func() error { return blas.Dgmm(s, side, a, x, c) },

		"gemm":  func() error { return blas.Gemm(s, alpha, a, b, beta, c) },
		"gemmt": func() error { return blas.Gemmt(s, uplo, alpha, a, b, beta, c) },
		"symm":  func() error { return blas.Symm(s, side, uplo, alpha, a, b, beta, c) },
		"hemm":  func() error { return blas.Hemm(s, side, uplo, alpha, a, b, beta, c) },
		"syrk":  func() error { return blas.Syrk(s, uplo, alpha, a, beta, c) },
		"herk":  func() error { return blas.Herk(s, uplo, realAlpha, a, realBeta, c) },
		"syr2k": func() error { return blas.Syr2k(s, uplo, alpha, a, b, beta, c) },
		"her2k": func() error { return blas.Her2k(s, uplo, alpha, a, b, realBeta, c) },
		"trmm":  func() error { return blas.Trmm(s, side, uplo, diag, alpha, a, b) },
		"trsm":  func() error { return blas.Trsm(s, side, uplo, diag, alpha, a, b) },
	}[name]
}

func halfCall[H device.Float16 | device.BFloat16](p placed) func() error {
	s, alpha, beta := p.stream, float32(real(p.alpha)), float32(real(p.beta))
	a, b, half, wide := dropin.Applied(p.ta, stored[H](p, "a")), dropin.Applied(p.tb, stored[H](p, "b")), stored[H](p, "c"), stored[float32](p, "c")
	if p.traits.has(widens) {
		return func() error { return blas.GemmHalf(s, alpha, a, b, beta, wide) }
	}
	return func() error { return blas.GemmHalf(s, alpha, a, b, beta, half) }
}
