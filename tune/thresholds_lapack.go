package tune

import (
	"fmt"

	"github.com/clnum/clnum/internal/dropin"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// lapackRoute is a variant of [kernels.Offload], with the call that [dropin.SquareCost] counts.
type lapackRoute struct {
	variant, format string
	threshold       int // About the order at which a device starts to win.
}

var lapackRoutes = []lapackRoute{
	{kernels.OffloadLU, "dgetrf/%d", 192}, {kernels.OffloadCholesky, "dpotrf/%d", 192}, {kernels.OffloadQR, "dgeqrf/%d", 128},
	{kernels.OffloadSolve, "dgetrs/%dx%[1]d", 96}, {kernels.OffloadInvert, "dgetri/%d", 128}, {kernels.OffloadReflect, "dormqr/%dx%[1]dx%[1]d", 96},
	{kernels.OffloadEstimate, "dgecon/%d", 384}, {kernels.OffloadNorm, "dlange/%d/inf", 512},
	{kernels.OffloadEigen, "dsyev/%d", 128}, {kernels.OffloadSVD, "dgesvd/%d", 128},
}

func (r lapackRoute) onArrays(order int) string { return fmt.Sprintf(r.format, order) }
func (r lapackRoute) onSlices(order int) string { return r.onArrays(order) + "/use" }

func (n namer) lapackOffload() (classes []class) {
	for _, r := range lapackRoutes {
		c := class{
			family: kernels.Offload, variant: r.variant, name: r.variant, weight: 2, ragged: []string{r.onSlices(2*r.threshold + 1)},
			measure: func(m *meter, p kernels.Params) {
				r.measure(m, p)
				p["COPY_MBS"] = n.copyRate(m)
			},
		}
		for _, quarters := range []int{4, 2, 3, 6, 8} {
			order := r.threshold * quarters / 4
			c.cases = append(c.cases, timed{r.onSlices(order), dropin.SquareCost(r.variant, order).Shape})
		}
		classes = append(classes, c)
	}
	return classes
}

// measure takes the fixed cost from a tiny call, that of a step from a small one, and the rate from a large one.
func (r lapackRoute) measure(m *meter, p kernels.Params) {
	const tiny = 2
	small, large := r.threshold/2, 4*r.threshold
	steps := func(order int) float64 {
		return float64(engine.CeilDiv(dropin.SquareCost(r.variant, order).Chain, p["TILE"]))
	}
	var host float64
	for _, order := range []int{small, r.threshold} { // gonum gives these one core.
		host = max(host, dropin.SquareCost(r.variant, order).Flops/m.micros(r.onSlices(order), OnHost))
	}
	call, step := m.micros(r.onSlices(tiny), OnDevice), 0.0
	if steps(small) > 0 {
		step = max(m.micros(r.onSlices(small), OnDevice)-call, 0) / steps(small)
	}
	// A difference of two times may be all noise, so it counts as no less than a share of the larger.
	const leastShare = 0.1
	cost, inPlace := dropin.SquareCost(r.variant, large), m.micros(r.onArrays(large), OnDevice)
	p["HOST_MFLOPS"], p["CALL_US"], p["STEP_US"] = whole(host), whole(call), whole(step)
	p["UNIT_MFLOPS"] = whole(cost.Flops / max(inPlace-step*steps(large), leastShare*inPlace) / float64(m.units))
}
