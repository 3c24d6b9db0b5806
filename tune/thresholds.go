package tune

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/internal/scalars"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/kernels/fft"
)

// Thresholds follow from rates, which are measured and not searched for: rates fitted to a few shapes would send
// others the wrong way. The host is taken at its best and the device at its worst, so that a doubtful call stays with gonum.

// meter times cases with the rows found so far. After an error its times mean nothing.
type meter struct {
	time func(name string, where Where) (Sample, error)
	err  error

	units int // The device's.
}

// micros returns the time of a case in microseconds: of a few timings the least on the host, and the median on the device.
func (m *meter) micros(name string, where Where) float64 {
	times := []float64{1, 1, 1}
	for i := range times {
		if m.err != nil {
			break
		}
		sample, err := m.time(name, where)
		if times[i] = sample.Seconds * 1e6; err != nil {
			m.err = fmt.Errorf("%s: %w", name, err)
		}
	}
	if where == OnHost {
		return slices.Min(times)
	}
	return median(times)
}

func (t *tuner) measuredRow(ctx context.Context, s *search) (kernels.Choice, error) {
	m := &meter{units: t.target.ComputeUnits, time: func(name string, where Where) (Sample, error) {
		if err := t.stopped(ctx); err != nil {
			return Sample{}, err
		}
		return t.incumbent.Time(name, where)
	}}
	row := s.row(t.target, s.best)
	if s.measure(m, row.Params); m.err != nil {
		return row, m.err
	}
	return row, s.family.Check(t.target, s.typ, row.Variant, row.Params)
}

// whole makes a parameter of a measured rate or time.
func whole(x float64) int { return int(min(max(math.Round(x), 1), 1<<29)) }

func (n namer) offload() class {
	c := class{
		family: kernels.Offload, variant: kernels.OffloadGemm, weight: 6, measure: n.measureOffload,
		// Smaller results fill no tile, so the measured rate does not hold for them.
		min:    kernels.Bounds{Outputs: 64 * 64},
		ragged: n.named("gemm/277x331x149/nt/update/use"),
	}
	add := func(routine string, m, width, k int, sizes string) {
		c.cases = append(c.cases, timed{n.named("%s/%s/use", routine, sizes)[0], kernels.Shape{M: m, N: width, K: k, Batch: 1}})
	}
	for _, s := range [][3]int{
		{128, 128, 128}, {64, 64, 64}, {80, 80, 80}, {100, 100, 100}, {160, 160, 160}, {200, 200, 200}, {256, 256, 256},
		{400, 400, 8}, {1000, 1000, 4}, {2000, 16, 64}, {64, 64, 1000},
	} {
		add("gemm", s[0], s[1], s[2], fmt.Sprintf("%dx%dx%d", s[0], s[1], s[2]))
	}
	for _, order := range []int{100, 160, 256} {
		add("syrk", order, order, order, fmt.Sprint(order))
		add("trsm", order, order, order, fmt.Sprint(order))
	}
	return c
}

func (n namer) measureOffload(m *meter, p kernels.Params) {
	flops := func(side int) float64 { return scalars.FlopsPerTerm(n.typ) * math.Pow(float64(side), 3) }
	micros := func(where Where, format string, args ...any) float64 {
		return m.micros(n.named(format, args...)[0], where)
	}

	// gonum does a product of one block on one core. Its triangular routines always have one.
	const block, order = 64, 256
	var host, triangle float64
	for _, transposes := range []string{"", "/nt", "/tn"} {
		for _, blocks := range []int{1, 8} { // Along k.
			host = max(host, flops(block)*float64(blocks)/micros(OnHost, "gemm/%dx%[1]dx%d%s/use", block, blocks*block, transposes))
		}
	}
	for _, routine := range []string{"syrk", "trmm", "trsm"} {
		triangle = max(triangle, flops(order)/2/micros(OnHost, "%s/%d/use", routine, order))
	}
	p["HOST_MFLOPS"], p["TRI_MFLOPS"] = whole(host), whole(triangle)

	call := micros(OnDevice, "gemm/%d/use", block)
	p["CALL_US"] = whole(call)
	p["UNIT_MFLOPS"] = whole(flops(n.side/2) / micros(OnDevice, "gemm/%d", n.side/2) / float64(m.units))
	p["COPY_MBS"] = n.copyRate(m)
}

// copyRate times a product of depth 1 that updates C, which is all transfers.
func (n namer) copyRate(m *meter) int {
	return whole(float64(2*n.side*n.side*n.typ.Size()) / m.micros(n.named("gemm/%dx%[1]dx1/update/use", n.side)[0], OnDevice))
}

func (n namer) fftOffload() class {
	c := class{family: fft.Offload, weight: 3, measure: measureFourier, ragged: n.named("fft/20011/use")}
	for _, length := range []int{1 << 16, 1 << 12, 1 << 13, 1 << 14, 1 << 15, 1 << 17, 1 << 18, 1009, 4099, 10000, 30000} {
		c.cases = append(c.cases, timed{fourier(length), kernels.Shape{M: 1, N: length, K: 1, Batch: 1}})
	}
	return c
}

func fourier(length int) string { return fmt.Sprintf("zfft/%d/use", length) }

func measureFourier(m *meter, p kernels.Params) {
	const picosPerMicro, saving = 1e6, 100 // CALL_US includes the least gain for which a program is worth building.
	step, point := math.Inf(1), 0.0
	for _, length := range []int{1 << 12, 10000, 1 << 15} {
		step = min(step, m.micros(fourier(length), OnHost)/dft.GonumSteps(length))
	}
	call := m.micros(fourier(1<<10), OnDevice)
	for _, length := range []int{1 << 15, 1e5, 1 << 18} {
		point = max(point, (m.micros(fourier(length), OnDevice)-call)/float64(length))
	}
	p["STEP_PS"], p["CALL_US"], p["POINT_PS"] = whole(step*picosPerMicro), whole(call+saving), whole(point*picosPerMicro)
}
