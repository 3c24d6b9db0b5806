package clnum_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/testlapack"

	"github.com/clnum/clnum"
	"github.com/clnum/clnum/device"
)

// lapackSuite adapts one of gonum's. Some take their answers from unblocked routines, which stay with gonum.
func lapackSuite[I any](test func(*testing.T, I)) func(*testing.T, lapack.Float64) {
	return func(t *testing.T, impl lapack.Float64) { test(t, any(impl).(I)) }
}

func TestGonumsLAPACKSuites(t *testing.T) {
	const gonumsSVDTolerance = 1e-13
	for name, test := range map[string]func(*testing.T, lapack.Float64){
		"Dgecon": lapackSuite(testlapack.DgeconTest),
		"Dgelqf": lapackSuite(testlapack.DgelqfTest),
		"Dgels":  lapackSuite(testlapack.DgelsTest),
		"Dgeqrf": lapackSuite(testlapack.DgeqrfTest),
		"Dgesvd": func(t *testing.T, impl lapack.Float64) {
			testlapack.DgesvdTest(t, &rememberedSVD{impl: impl}, gonumsSVDTolerance)
		},
		"Dgetrf": lapackSuite(testlapack.DgetrfTest),
		"Dgetri": lapackSuite(testlapack.DgetriTest),
		"Dgetrs": lapackSuite(testlapack.DgetrsTest),
		"Dlange": lapackSuite(testlapack.DlangeTest),
		"Dlansy": lapackSuite(testlapack.DlansyTest),
		"Dlantr": lapackSuite(testlapack.DlantrTest),
		"Dorglq": lapackSuite(testlapack.DorglqTest),
		"Dorgqr": lapackSuite(testlapack.DorgqrTest),
		"Dormlq": lapackSuite(testlapack.DormlqTest),
		"Dormqr": lapackSuite(testlapack.DormqrTest),
		"Dpocon": lapackSuite(testlapack.DpoconTest),
		"Dpotrf": lapackSuite(testlapack.DpotrfTest),
		"Dpotri": lapackSuite(testlapack.DpotriTest),
		"Dpotrs": lapackSuite(testlapack.DpotrsTest),
		"Dsyev":  lapackSuite(testlapack.DsyevTest),
		"Dtrcon": lapackSuite(testlapack.DtrconTest),
		"Dtrtri": lapackSuite(testlapack.DtrtriTest),
		"Dtrtrs": lapackSuite(testlapack.DtrtrsTest),
	} {
		t.Run(name, func(t *testing.T) {
			onDevice(t, func(t *testing.T, d *device.Device) {
				skipIfPosing(t)
				if d.Info().Kind == device.Host {
					t.Skip("every call would be gonum's own")
				}
				test(t, clnum.LAPACK(d, clnum.Offload(clnum.Always)))
			})
		})
	}
}

// rememberedSVD spares two thirds of the longest suite, which makes each call with three sizes of workspace. The
// device uses none.
type rememberedSVD struct {
	impl    lapack.Float64
	a       []float64
	results map[[2]lapack.SVDJob][3][]float64
}

func (r *rememberedSVD) Dgesvd(jobU, jobVT lapack.SVDJob, m, n int, a []float64, lda int, s, u []float64, ldu int, vt []float64, ldvt int, work []float64, lwork int) bool {
	if !slices.Equal(r.a, a) || r.results == nil {
		r.a, r.results = slices.Clone(a), map[[2]lapack.SVDJob][3][]float64{}
	}
	jobs := [2]lapack.SVDJob{jobU, jobVT}
	if earlier, ok := r.results[jobs]; ok && lwork != -1 {
		copy(s, earlier[0])
		copy(u, earlier[1])
		copy(vt, earlier[2])
		return true
	}
	ok := r.impl.Dgesvd(jobU, jobVT, m, n, a, lda, s, u, ldu, vt, ldvt, work, lwork)
	if ok && lwork != -1 {
		r.results[jobs] = [3][]float64{slices.Clone(s), slices.Clone(u), slices.Clone(vt)}
	}
	return ok
}
