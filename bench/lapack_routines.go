package bench

import (
	"slices"
	"strings"

	"github.com/clnum/clnum/kernels"
)

// lapackRoutine is a routine of package lapack, or a use of gonum's mat.
type lapackRoutine struct {
	stem string
	// sizes has the letters that a name may give: a is m×n, or n×n, and there are k right sides.
	sizes string
	// The operands that are only read, only written, and both. [lapackCall.shape] has their names.
	reads, writes, updates string
	options                string
	matrix                 matrixKind
	flops                  func(m, n, k float64) float64
	judge                  func(*lapackItem)
}

// matrixKind says what a holds.
type matrixKind int

const (
	anyMatrix  matrixKind = iota // Gaussian.
	definite                     // Each triangle is that of a positive definite matrix.
	triangles                    // Each triangle is well conditioned, and so serves as a factor.
	monotone                     // The same with inverses of one sign, for which a condition estimate is exact.
	reflectors                   // Below the diagonal.
)

const (
	valuesOption, fullOption = "values", "full"
	normOptions              = "inf max frobenius"
)

func luFlops(m, n, _ float64) float64 { return min(m, n) * min(m, n) * (max(m, n) - min(m, n)/3) }
func qrFlops(m, n, k float64) float64 { return 2 * luFlops(m, n, k) }

func reflectFlops(m, n, k float64) float64 { return min(m, n) * (4*max(m, n) - 2*min(m, n)) * k }

func leastSquaresFlops(m, n, k float64) float64 {
	return qrFlops(m, n, k) + reflectFlops(m, n, k) + min(m, n)*min(m, n)*k
}

func matSolveFlops(m, n, k float64) float64 {
	if m == n {
		return cubic(2.0/3, 2)(m, n, k)
	}
	return leastSquaresFlops(m, n, k)
}

// cubic returns the count factor·n³ + solve·n²·k.
func cubic(factor, solve float64) func(m, n, k float64) float64 {
	return func(_, n, k float64) float64 { return n * n * (factor*n + solve*k) }
}

// scans returns the count of operations in some passes over a.
func scans(passes float64) func(m, n, k float64) float64 {
	return func(m, n, _ float64) float64 { return passes * m * n }
}

// The work of a decomposition depends on the method, so it is counted as that of the reduction alone.
var eigenFlops = cubic(4.0/3, 0)

func svdFlops(m, n, k float64) float64 { return 2 * qrFlops(m, n, k) }

var lapackTable = []lapackRoutine{
	{"getrf", "mn", "", "pivots", "a", "batch", anyMatrix, luFlops, (*lapackItem).isLU},
	{"getrs", "nk", "a pivots", "", "b", "batch t", triangles, cubic(0, 2), solvesWith((*lapackItem).fromLU)},
	{"getri", "n", "pivots", "", "a", "batch", triangles, cubic(4.0/3, 0), inverts((*lapackItem).fromLU)},
	{"gesv", "nk", "", "pivots", "a b", "batch", anyMatrix, cubic(2.0/3, 2), solvesWith((*lapackItem).general)},
	{"gecon", "n", "a", "result", "", "inf", monotone, scans(10), (*lapackItem).isGonumsNumber},
	{"potrf", "n", "", "", "a", "batch lower", definite, cubic(1.0/3, 0), (*lapackItem).isCholesky},
	{"potrs", "nk", "a", "", "b", "batch lower", triangles, cubic(0, 2), solvesWith((*lapackItem).fromCholesky)},
	{"potri", "n", "", "", "a", "batch lower", triangles, cubic(2.0/3, 0), (*lapackItem).isSymmetricInverse},
	{"posv", "nk", "", "", "a b", "batch lower", definite, cubic(1.0/3, 2), solvesWith((*lapackItem).symmetric)},
	{"pocon", "n", "a", "result", "", "lower", monotone, scans(10), (*lapackItem).isGonumsNumber},
	{"trtrs", "nk", "a", "", "b", "batch lower unit t", triangles, cubic(0, 1), solvesWith((*lapackItem).triangular)},
	{"trtri", "n", "", "", "a", "batch lower unit", triangles, cubic(1.0/3, 0), (*lapackItem).isTriangularInverse},
	{"trcon", "n", "a", "result", "", "lower unit inf", monotone, scans(5), (*lapackItem).isGonumsNumber},
	{"geqrf", "mn", "", "tau", "a", "batch", anyMatrix, qrFlops, (*lapackItem).isQR},
	{"orgqr", "mn", "tau", "", "a", "batch", reflectors, qrFlops, (*lapackItem).isQ},
	{"ormqr", "mnk", "a tau", "", "b", "batch t", reflectors, reflectFlops, (*lapackItem).isReflected},
	{"gels", "mnk", "", "", "a b", "batch", anyMatrix, leastSquaresFlops, (*lapackItem).isLeastSquares},
	{"lange", "mn", "a", "result", "", normOptions, anyMatrix, scans(1), (*lapackItem).isGonumsNumber},
	{"lansy", "n", "a", "result", "", "lower " + normOptions, anyMatrix, scans(1), (*lapackItem).isGonumsNumber},
	{"lantr", "mn", "a", "result", "", "lower unit " + normOptions, anyMatrix, scans(0.5), (*lapackItem).isGonumsNumber},
	// Only other libraries overwrite a in these.
	{"syev", "n", "", "vectors values", "a", "batch lower values", anyMatrix, eigenFlops, (*lapackItem).isEigen},
	{"gesvd", "mn", "", "u vt values", "a", "batch values full", anyMatrix, svdFlops, (*lapackItem).isSVD},
}

// matTable is code that knows only gonum. A factorisation is judged by a solve with it, off the clock.
var matTable = []lapackRoutine{
	{"solve", "mnk", "a b", "x", "", "", anyMatrix, matSolveFlops, (*lapackItem).isLeastSquares},
	{"inverse", "n", "a", "x", "", "", anyMatrix, cubic(2, 0), inverts((*lapackItem).general)},
	{"lu", "n", "a b", "x", "", "", anyMatrix, luFlops, solvesWith((*lapackItem).general)},
	{"cholesky", "n", "a b", "x", "", "", definite, cubic(1.0/3, 0), solvesWith((*lapackItem).symmetric)},
	{"qr", "mn", "a b", "x", "", "", anyMatrix, qrFlops, (*lapackItem).isLeastSquares},
	{"lq", "mn", "a b", "x", "", "", anyMatrix, qrFlops, (*lapackItem).isLeastSquares},
	{"eigensym", "n", "a", "vectors values", "", "values", anyMatrix, eigenFlops, (*lapackItem).isEigen},
	{"svd", "mn", "a", "u vt values", "", "values full", anyMatrix, svdFlops, (*lapackItem).isSVD},
}

func (r lapackRoutine) isSpectral() bool { return strings.Contains(r.writes, "values") }

func (r lapackRoutine) family() *kernels.Family {
	if r.isSpectral() {
		return kernels.Spectral
	}
	return kernels.Factor
}

func lapackRoutines() map[string]routine {
	all := map[string]routine{}
	for _, r := range lapackTable {
		options := append(strings.Fields(r.options), viewsOption)
		all["s"+r.stem] = routine{r.family(), options, describeLAPACK[float32](r)}
		all["d"+r.stem] = routine{r.family(), slices.Concat(options, []string{useOption}), describeLAPACK[float64](r)}
	}
	for _, r := range matTable {
		all[r.stem] = routine{r.family(), strings.Fields(r.options), describeMat(r)}
	}
	return all
}
