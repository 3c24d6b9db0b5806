package bench

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	fftkernels "github.com/clnum/clnum/kernels/fft"
)

// CurveCases returns square products and complex transforms of growing size, for [Plot] to draw their rates.
func (r *Runner) CurveCases() []Case {
	s := scaleOf(r.target())
	var products []string
	for i, routine := range []string{"sgemm", "dgemm", "cgemm", "zgemm"} {
		largest, _ := swapIf(inputTypes[i].IsComplex(), 2*s.level3, s.level3)
		for n := 64; n <= largest; n *= 2 {
			if products = append(products, fmt.Sprintf("%s/%d", routine, n)); n*3/2 <= largest {
				products = append(products, fmt.Sprintf("%s/%d", routine, n*3/2))
			}
		}
	}
	var lengths []int
	for n := 16; n <= s.mostPoints(); n *= 2 {
		lengths = append(lengths, n)
	}
	own := ownLibraries(r.target())
	return append(list([]string{own.blas}, products...), list([]string{own.fft}, transforms(s.mostPoints(), lengths...)...)...)
}

// curve is one routine's results at growing sizes, in cases that differ in nothing else.
type curve struct {
	routine      string
	title, sizes string // What the cases are, and what their sizes mean.
	points       []curvePoint
}

type curvePoint struct {
	Result
	*problem
}

func (p curvePoint) size() float64 { return float64(p.sizes[0]) }

// curvesIn finds the plain square products and one-dimensional transforms that have enough sizes for a curve.
func curvesIn(results []Result) []*curve {
	const fewestPoints = 3
	var curves []*curve
	for _, r := range results {
		p, err := parse(r.Case)
		if err != nil || !r.timed() || len(p.sizes) > 1 || len(p.flags) > 0 || p.variant != "" {
			continue
		}
		routine, _, _ := strings.Cut(r.Case, "/")
		c := &curve{routine: routine}
		switch {
		case p.family == fftkernels.Family:
			c.title, c.sizes = routine+" of a batch of signals", "length"
		case strings.HasSuffix(routine, "gemm") && p.batch == 1:
			c.title, c.sizes = routine+" of square matrices", "rows"
		default:
			continue
		}
		if i := slices.IndexFunc(curves, func(other *curve) bool { return other.routine == routine }); i >= 0 {
			c = curves[i]
		} else {
			curves = append(curves, c)
		}
		c.points = append(c.points, curvePoint{r, p})
	}
	for _, c := range curves {
		c.tidy()
	}
	return slices.DeleteFunc(curves, func(c *curve) bool { return len(c.points) < fewestPoints })
}

// tidy leaves one point for each size, in order. Of transforms it keeps the batches near the largest in bytes, since
// their rate depends on that as much as on the length.
func (c *curve) tidy() {
	most := slices.MaxFunc(c.points, func(a, b curvePoint) int { return cmp.Compare(a.work, b.work) })
	if most.family == fftkernels.Family {
		c.points = slices.DeleteFunc(c.points, func(p curvePoint) bool { return p.work < most.work/2 })
	}
	slices.SortStableFunc(c.points, func(a, b curvePoint) int { return cmp.Compare(a.size(), b.size()) })
	c.points = slices.CompactFunc(c.points, func(a, b curvePoint) bool { return a.size() == b.size() })
}
