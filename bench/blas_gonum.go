package bench

import (
	"strings"
	"sync"

	gonumblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/cblas128"
	"gonum.org/v1/gonum/blas/cblas64"

	"github.com/clnum/clnum/kernels"
)

// installedMethods returns the routines of whichever BLAS gonum uses now.
func installedMethods() map[string]binder {
	s, d, c, z := blas32.Implementation(), blas64.Implementation(), cblas64.Implementation(), cblas128.Implementation()
	return map[string]binder{
		"dsdot": reduce5(s.Dsdot), "sdot": reduce5(s.Sdot), "ddot": reduce5(d.Ddot),
		"snrm2": reduce3(s.Snrm2), "dnrm2": reduce3(d.Dnrm2), "scnrm2": reduce3(c.Scnrm2), "dznrm2": reduce3(z.Dznrm2),
		"sasum": reduce3(s.Sasum), "dasum": reduce3(d.Dasum), "scasum": reduce3(c.Scasum), "dzasum": reduce3(z.Dzasum),
		"isamax": search3(s.Isamax), "idamax": search3(d.Idamax), "icamax": search3(c.Icamax), "izamax": search3(z.Izamax),
		"sswap": bind5(s.Sswap), "dswap": bind5(d.Dswap), "cswap": bind5(c.Cswap), "zswap": bind5(z.Zswap),
		"scopy": bind5(s.Scopy), "dcopy": bind5(d.Dcopy), "ccopy": bind5(c.Ccopy), "zcopy": bind5(z.Zcopy),
		"saxpy": bind6(s.Saxpy), "daxpy": bind6(d.Daxpy), "caxpy": bind6(c.Caxpy), "zaxpy": bind6(z.Zaxpy),
		"srot": bind7(s.Srot), "drot": bind7(d.Drot),
		"srotm": bind6(s.Srotm), "drotm": bind6(d.Drotm),
		"sscal": bind4(s.Sscal), "dscal": bind4(d.Dscal), "cscal": bind4(c.Cscal), "zscal": bind4(z.Zscal),
		"sgemv": bind11(s.Sgemv), "dgemv": bind11(d.Dgemv), "cgemv": bind11(c.Cgemv), "zgemv": bind11(z.Zgemv),
		"sgbmv": bind13(s.Sgbmv), "dgbmv": bind13(d.Dgbmv), "cgbmv": bind13(c.Cgbmv), "zgbmv": bind13(z.Zgbmv),
		"strmv": bind8(s.Strmv), "dtrmv": bind8(d.Dtrmv), "ctrmv": bind8(c.Ctrmv), "ztrmv": bind8(z.Ztrmv),
		"stbmv": bind9(s.Stbmv), "dtbmv": bind9(d.Dtbmv), "ctbmv": bind9(c.Ctbmv), "ztbmv": bind9(z.Ztbmv),
		"stpmv": bind7(s.Stpmv), "dtpmv": bind7(d.Dtpmv), "ctpmv": bind7(c.Ctpmv), "ztpmv": bind7(z.Ztpmv),
		"strsv": bind8(s.Strsv), "dtrsv": bind8(d.Dtrsv), "ctrsv": bind8(c.Ctrsv), "ztrsv": bind8(z.Ztrsv),
		"stbsv": bind9(s.Stbsv), "dtbsv": bind9(d.Dtbsv), "ctbsv": bind9(c.Ctbsv), "ztbsv": bind9(z.Ztbsv),
		"stpsv": bind7(s.Stpsv), "dtpsv": bind7(d.Dtpsv), "ctpsv": bind7(c.Ctpsv), "ztpsv": bind7(z.Ztpsv),
		"ssymv": bind10(s.Ssymv), "dsymv": bind10(d.Dsymv),
		"ssbmv": bind11(s.Ssbmv), "dsbmv": bind11(d.Dsbmv),
		"sspmv": bind9(s.Sspmv), "dspmv": bind9(d.Dspmv),
		"sger": bind9(s.Sger), "dger": bind9(d.Dger),
		"ssyr": bind7(s.Ssyr), "dsyr": bind7(d.Dsyr),
		"sspr": bind6(s.Sspr), "dspr": bind6(d.Dspr),
		"ssyr2": bind9(s.Ssyr2), "dsyr2": bind9(d.Dsyr2),
		"sspr2": bind8(s.Sspr2), "dspr2": bind8(d.Dspr2),
		"sgemm": bind13(s.Sgemm), "dgemm": bind13(d.Dgemm), "cgemm": bind13(c.Cgemm), "zgemm": bind13(z.Zgemm),
		"ssymm": bind12(s.Ssymm), "dsymm": bind12(d.Dsymm), "csymm": bind12(c.Csymm), "zsymm": bind12(z.Zsymm),
		"ssyrk": bind10(s.Ssyrk), "dsyrk": bind10(d.Dsyrk), "csyrk": bind10(c.Csyrk), "zsyrk": bind10(z.Zsyrk),
		"ssyr2k": bind12(s.Ssyr2k), "dsyr2k": bind12(d.Dsyr2k), "csyr2k": bind12(c.Csyr2k), "zsyr2k": bind12(z.Zsyr2k),
		"strmm": bind11(s.Strmm), "dtrmm": bind11(d.Dtrmm), "ctrmm": bind11(c.Ctrmm), "ztrmm": bind11(z.Ztrmm),
		"strsm": bind11(s.Strsm), "dtrsm": bind11(d.Dtrsm), "ctrsm": bind11(c.Ctrsm), "ztrsm": bind11(z.Ztrsm),
		"cdotu": reduce5(c.Cdotu), "zdotu": reduce5(z.Zdotu),
		"cdotc": reduce5(c.Cdotc), "zdotc": reduce5(z.Zdotc),
		"csscal": bind4(c.Csscal), "zdscal": bind4(z.Zdscal),
		"chemv": bind10(c.Chemv), "zhemv": bind10(z.Zhemv),
		"chbmv": bind11(c.Chbmv), "zhbmv": bind11(z.Zhbmv),
		"chpmv": bind9(c.Chpmv), "zhpmv": bind9(z.Zhpmv),
		"cgeru": bind9(c.Cgeru), "zgeru": bind9(z.Zgeru),
		"cgerc": bind9(c.Cgerc), "zgerc": bind9(z.Zgerc),
		"cher": bind7(c.Cher), "zher": bind7(z.Zher),
		"chpr": bind6(c.Chpr), "zhpr": bind6(z.Zhpr),
		"cher2": bind9(c.Cher2), "zher2": bind9(z.Zher2),
		"chpr2": bind8(c.Chpr2), "zhpr2": bind8(z.Zhpr2),
		"chemm": bind12(c.Chemm), "zhemm": bind12(z.Zhemm),
		"cherk": bind10(c.Cherk), "zherk": bind10(z.Zherk),
		"cher2k": bind12(c.Cher2k), "zher2k": bind12(z.Zher2k),
	}
}

var gonumMethods = sync.OnceValue(installedMethods)

func (r typedRoutine) inGonum() bool { return gonumMethods()[r.name] != nil }

// gonum calls the installed BLAS for each item of the batch.
func (c *blasCall) gonum(d data) func() {
	bind, calls := installedMethods()[c.name], make([]func(), c.spec.batch)
	for item := range calls {
		calls[item] = bind(c.gonumArgs(c.problem.split(d), item))
	}
	if len(calls) == 1 {
		return calls[0]
	}
	return func() {
		for _, call := range calls {
			call()
		}
	}
}

func (c *blasCall) gonumArgs(d data, item int) (args []any) {
	fixed := map[string]any{"ta": c.ta, "tb": c.tb, "uplo": c.uplo, "side": c.side, "diag": c.diag}
	if p := c.rotmParams(); c.typ.IsDouble() {
		fixed["params"] = p
	} else {
		fixed["params"] = gonumblas.SrotmParams{Flag: p.Flag, H: [4]float32{float32(p.H[0]), float32(p.H[1]), float32(p.H[2]), float32(p.H[3])}}
	}
	for name := range strings.FieldsSeq(c.args) {
		if n, ok := c.integer(name); ok {
			args = append(args, n)
		} else if parts := c.parts(name); parts != nil {
			args = append(args, goScalar(parts, c.typ.IsDouble()))
		} else if a := c.array(name); a != nil {
			bytes := a.size() * a.typ.Size()
			if args = append(args, goSlice(a.typ, d[a.operand][item*bytes:][:bytes])); a.ld() > 0 {
				args = append(args, a.ld())
			}
		} else {
			args = append(args, fixed[name])
		}
	}
	return args
}

func goScalar(parts []float64, double bool) any {
	switch {
	case len(parts) == 1 && double:
		return parts[0]
	case len(parts) == 1:
		return float32(parts[0])
	case double:
		return complex(parts[0], parts[1])
	}
	return complex64(complex(parts[0], parts[1]))
}

func goSlice(typ kernels.Type, b []byte) any {
	switch typ {
	case kernels.Float32:
		return values[float32](b)
	case kernels.Float64:
		return values[float64](b)
	case kernels.Complex64:
		return values[complex64](b)
	case kernels.Complex128:
		return values[complex128](b)
	}
	return values[int64](b)
}
