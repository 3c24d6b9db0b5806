package clnum_test

import (
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/blas/testblas"

	"github.com/clnum/clnum"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
)

// suite adapts one of gonum's, each of which names the few methods that it needs.
func suite[I any](test func(*testing.T, I)) func(*testing.T, clnum.Implementation) {
	return func(t *testing.T, impl clnum.Implementation) { test(t, any(impl).(I)) }
}

func TestGonumsSuites(t *testing.T) {
	for name, test := range map[string]func(*testing.T, clnum.Implementation){
		"Dasum":  suite(testblas.DasumTest),
		"Daxpy":  suite(testblas.DaxpyTest),
		"Dcopy":  suite(testblas.DcopyTest),
		"Ddot":   suite(testblas.DdotTest),
		"Dgbmv":  suite(testblas.DgbmvTest),
		"Dgemm":  suite(testblas.TestDgemm),
		"Dgemv":  suite(testblas.DgemvTest),
		"Dger":   suite(testblas.DgerTest),
		"Dnrm2":  suite(testblas.Dnrm2Test),
		"Drot":   suite(testblas.DrotTest),
		"Drotm":  suite(testblas.DrotmTest),
		"Dsbmv":  suite(testblas.DsbmvTest),
		"Dscal":  suite(testblas.DscalTest),
		"Dspmv":  suite(testblas.DspmvTest),
		"Dspr":   suite(testblas.DsprTest),
		"Dspr2":  suite(testblas.Dspr2Test),
		"Dswap":  suite(testblas.DswapTest),
		"Dsymm":  suite(testblas.DsymmTest),
		"Dsymv":  suite(testblas.DsymvTest),
		"Dsyr":   suite(testblas.DsyrTest),
		"Dsyr2":  suite(testblas.Dsyr2Test),
		"Dsyr2k": suite(testblas.Dsyr2kTest),
		"Dsyrk":  suite(testblas.DsyrkTest),
		"Dtbmv":  suite(testblas.DtbmvTest),
		"Dtbsv":  suite(testblas.DtbsvTest),
		"Dtpmv":  suite(testblas.DtpmvTest),
		"Dtpsv":  suite(testblas.DtpsvTest),
		"Dtrmm":  suite(testblas.DtrmmTest),
		"Dtrmv":  suite(testblas.DtrmvTest),
		"Dtrsm":  suite(testblas.DtrsmTest),
		"Dtrsv":  suite(testblas.DtrsvTest),
		"Dtxmv":  suite(testblas.DtxmvTest),
		"Dzasum": suite(testblas.DzasumTest),
		"Dznrm2": suite(testblas.Dznrm2Test),
		"Idamax": suite(testblas.IdamaxTest),
		"Izamax": suite(testblas.IzamaxTest),
		"Zaxpy":  suite(testblas.ZaxpyTest),
		"Zcopy":  suite(testblas.ZcopyTest),
		"Zdotc":  suite(testblas.ZdotcTest),
		"Zdotu":  suite(testblas.ZdotuTest),
		"Zdscal": suite(testblas.ZdscalTest),
		"Zgbmv":  func(t *testing.T, impl clnum.Implementation) { testblas.ZgbmvTest(t, withGonumsZgemv{impl}) },
		"Zgemm":  suite(testblas.ZgemmTest),
		"Zgemv":  suite(testblas.ZgemvTest),
		"Zgerc":  suite(testblas.ZgercTest),
		"Zgeru":  suite(testblas.ZgeruTest),
		"Zhbmv":  suite(testblas.ZhbmvTest),
		"Zhemm":  suite(testblas.ZhemmTest),
		"Zhemv":  suite(testblas.ZhemvTest),
		"Zher":   suite(testblas.ZherTest),
		"Zher2":  suite(testblas.Zher2Test),
		"Zher2k": suite(testblas.Zher2kTest),
		"Zherk":  suite(testblas.ZherkTest),
		"Zhpmv":  suite(testblas.ZhpmvTest),
		"Zhpr":   suite(testblas.ZhprTest),
		"Zhpr2":  suite(testblas.Zhpr2Test),
		"Zscal":  suite(testblas.ZscalTest),
		"Zswap":  suite(testblas.ZswapTest),
		"Zsymm":  suite(testblas.ZsymmTest),
		"Zsyr2k": suite(testblas.Zsyr2kTest),
		"Zsyrk":  suite(testblas.ZsyrkTest),
		"Ztbmv":  suite(testblas.ZtbmvTest),
		"Ztbsv":  suite(testblas.ZtbsvTest),
		"Ztpmv":  suite(testblas.ZtpmvTest),
		"Ztpsv":  suite(testblas.ZtpsvTest),
		"Ztrmm":  suite(testblas.ZtrmmTest),
		"Ztrmv":  suite(testblas.ZtrmvTest),
		"Ztrsm":  suite(testblas.ZtrsmTest),
		"Ztrsv":  suite(testblas.ZtrsvTest),
	} {
		t.Run(name, func(t *testing.T) {
			onDevice(t, func(t *testing.T, d *device.Device) {
				skipIfPosing(t)
				test(t, clnum.BLAS(d, clnum.Offload(clnum.Always)))
			})
		})
	}
}

func TestGonumsSuitesWithoutVectors(t *testing.T) {
	impl := clnum.BLAS(devtest.Open(t, device.Select("host")))
	testblas.DrotgTest(t, impl, false)
	testblas.DrotmgTest(t, impl)
}

// withGonumsZgemv halves the longest suite, which takes the expected results of Zgbmv from Zgemv.
type withGonumsZgemv struct{ clnum.Implementation }

func (withGonumsZgemv) Zgemv(tA blas.Transpose, m, n int, alpha complex128, a []complex128, lda int, x []complex128, incX int, beta complex128, y []complex128, incY int) {
	gonum.Implementation{}.Zgemv(tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
}
