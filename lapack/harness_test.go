package lapack_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/lapack"
)

// rig is a test on one device, with one variant forced and one element type.
type rig[T lapack.Float] struct {
	*testing.T
	precision
	s       *device.Stream
	variant string
	params  kernels.Params
	about   string // The case in hand, for messages.
	turn    int    // Picks the next layout.
}

// bothTypes runs the two instances of a generic test on the host and on every variant.
func bothTypes(t *testing.T, single func(*rig[float32]), double func(*rig[float64])) {
	t.Helper()
	onVariants(t, single)
	onVariants(t, double)
}

// unchained is [bothTypes] for a test with no tall panel and no LU of its own, in which a CPU's chained variant would only repeat the portable one.
func unchained(t *testing.T, single func(*rig[float32]), double func(*rig[float64])) {
	t.Helper()
	bothTypes(t, unlessTwin(single), unlessTwin(double))
}

func unlessTwin[T lapack.Float](test func(*rig[T])) func(*rig[T]) {
	return func(r *rig[T]) {
		if isTwin(r.s.Device(), r.variant) {
			r.Skip("the portable variant has run the same kernels")
		}
		test(r)
	}
}

func onVariants[T lapack.Float](t *testing.T, test func(*rig[T])) {
	t.Helper()
	typ := kernels.TypeOf[T]()
	t.Run(typ.String(), func(t *testing.T) {
		devtest.Variants(t, kernels.Factor, typ, func(t *testing.T, d *device.Device, variant string) {
			if variant == kernels.Chained && d.Info().Kind == device.CPU && !strings.Contains(devtest.Engine(d).CL.PlatformVersion, "PoCL") {
				t.Skip("of the CPU runtimes, only PoCL is known to run two work-groups that wait for each other")
			}
			if d.Info().Kind == device.CPU && variant != kernels.OneItem && !*hopper {
				d = emulating(t, d, variant, typ)
			}
			test(newRig[T](t, d, variant))
		})
	})
}

var hopper = flag.Bool("hopper", false, "on a CPU, test each GPU variant with its first row, which for the chained one is Hopper's and slow to build")

// isTwin reports whether a variant is the chained one with the portable one's parameters.
func isTwin(d *device.Device, variant string) bool {
	return variant == kernels.Chained && d.Info().Kind == device.CPU && !*hopper
}

type emulation struct {
	of  *device.Device
	typ kernels.Type
}

var emulations = map[emulation]*device.Device{}

// emulating opens a CPU device again, to run a GPU variant with few builds. Each type takes one of the two portable
// rows, which are quicker to build than Hopper's.
func emulating(t *testing.T, d *device.Device, variant string, typ kernels.Type) *device.Device {
	key := emulation{d, typ}
	if emulations[key] == nil {
		rows, err := kernels.Factor.Choices(devtest.Engine(d).Target, typ, nil, kernels.Portable)
		require.NoError(t, err)
		row := kernels.Choice{Variant: variant, Params: rows[0].Params}
		if typ == kernels.Float32 {
			row.Params = rows[1].Params
		}
		if variant == kernels.Chained {
			row.Params["alone"] = 1
		}
		emulations[key], err = device.Open(device.Select(strconv.Itoa(devtest.Engine(d).Index)),
			devtest.With(func(c *engine.Config) { c.Tuning = map[string][]kernels.Choice{kernels.Factor.Name: {row}} }))
		require.NoError(t, err)
	}
	return emulations[key]
}

func newRig[T lapack.Float](t *testing.T, d *device.Device, variant string) *rig[T] {
	r := &rig[T]{T: t, precision: precisionOf[T](), s: d.Stream(), variant: variant, params: kernels.Params{"WIDE": 64, "SMALL": 8}}
	if variant != "host" {
		choices, err := devtest.Engine(d).Choices(kernels.Factor, kernels.TypeOf[T]())
		require.NoError(t, err)
		r.params = choices[0].Params
	}
	return r
}

// sizes returns orders on both sides of the named parameters, and some small ones.
func (r *rig[T]) sizes(names ...string) []int {
	sizes := []int{1, 2, 7}
	for _, name := range names {
		if size := r.params[name]; size > 0 {
			sizes = append(sizes, size-1, size, size+1)
		}
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

// tallSizes returns heights on both sides of a GPU's tile, and of what one work-group takes alone.
func (r *rig[T]) tallSizes() []int {
	tile := r.params["ITEMS"] / r.params["WIDE"] * r.params["ROWS"]
	most := max(tile*max(r.params["alone"], 2), 100)
	return slices.DeleteFunc([]int{tile, tile + 1, most, most + 1, 2*most + 77}, func(m int) bool { return m < 2 })
}

// middling returns an order that takes several panels, and is a multiple of nothing.
func (r *rig[T]) middling() int {
	return max(2*r.params["WIDE"], r.params["SIDE"], r.params["SMALL"]) + 7
}

// leastNormal returns T's least normal number. It skips the test on a device that takes all below that for zero.
func (r *rig[T]) leastNormal() float64 {
	least := math.Ldexp(r.u, -r.reach-4)
	if must(lapack.Lange(r.s, lapack.MaxRowSum, r.place(mat.NewDense(1, 2, []float64{least / 4, least / 4})).Array)) == 0 {
		r.Skip("the device flushes subnormal numbers to zero")
	}
	return least
}

func (r *rig[T]) describe(format string, args ...any) { r.about = fmt.Sprintf(format, args...) }

// placed is a matrix or a vector on the device, among guard cells.
type placed[T lapack.Float] struct {
	devtest.Guarded[T]
	r *rig[T]
}

// place uploads a in a layout that changes from call to call.
func (r *rig[T]) place(a mat.Matrix) placed[T] {
	layouts := []devtest.Layout{
		{}, {Order: []int{1, 0}, Pad: 1}, {Offset: 1, Pad: 3}, {Gap: 1, Reverse: []int{0}}, {Order: []int{1, 0}},
		{Pad: 2}, {Order: []int{1, 0}, Reverse: []int{0, 1}},
	}
	r.turn++
	m, n := a.Dims()
	return r.guard(narrowed[T](a), layouts[r.turn%len(layouts)], m, n)
}

func (r *rig[T]) vector(n int) placed[T] { return r.guard(nil, devtest.Layout{Gap: r.turn % 2}, n) }

func (r *rig[T]) guard(values []T, layout devtest.Layout, shape ...int) placed[T] {
	g := devtest.NewGuarded(r, r.s, values, layout, shape...)
	r.Cleanup(func() { _ = g.Close() })
	return placed[T]{g, r}
}

// pivots returns a strided array of values that name no row.
func (r *rig[T]) pivots(shape ...int) device.Array[int32] {
	size := 2
	for _, extent := range shape {
		size *= extent
	}
	p := devtest.Upload(r, r.s, slices.Repeat([]int32{-7}, size), append(shape, 2)...)
	r.Cleanup(func() { _ = p.Close() })
	return p.Index(len(shape), 1)
}

// dense downloads p. A batch is stacked, and a vector is one row.
func (p placed[T]) dense() *mat.Dense {
	values, shape := p.Result(p.r, p.r.s), p.Shape()
	wide, n := make([]float64, len(values)), shape[len(shape)-1]
	for i, x := range values {
		wide[i] = float64(x)
	}
	return mat.NewDense(len(wide)/n, n, wide)
}

func narrowed[T lapack.Float](matrices ...mat.Matrix) (values []T) {
	for _, a := range matrices {
		for _, x := range mat.DenseCopyOf(a).RawMatrix().Data {
			values = append(values, T(x))
		}
	}
	return values
}

// run requires that a call succeeds, by kernels of the variant under test.
func (r *rig[T]) run(call func() error) {
	r.Helper()
	devtest.RanKernel(r, r.s.Device(), func() error {
		if err := call(); err != nil {
			return fmt.Errorf("%s: %w", r.about, err)
		}
		return nil
	})
	require.Equal(r, r.variant, devtest.LastVariant(r.s))
}

// within requires LAPACK's ratio ‖got - want‖ / (u·Π scales) to be below the threshold that its own tests use.
func (r *rig[T]) within(what string, got, want mat.Matrix, scales ...float64) {
	r.Helper()
	var difference mat.Dense
	difference.Sub(got, want)
	ratio := oneNorm(&difference)
	if ratio == 0 {
		return
	}
	exponent := 0 // Kept apart, since the scales may be near either end of the range.
	for _, scale := range append(scales, r.u) {
		fraction, e := math.Frexp(scale)
		ratio, exponent = ratio/fraction, exponent-e
	}
	require.Less(r, math.Ldexp(ratio, exponent), 30.0, "%s of %s", what, r.about)
}

func (r *rig[T]) solves(a, x, b mat.Matrix) {
	r.Helper()
	m, n := a.Dims()
	r.within("the residual", product(a, x), b, float64(max(m, n)), oneNorm(a), oneNorm(x))
}

// inverts checks the smaller of the two residuals, as only one of them is bounded.
func (r *rig[T]) inverts(a, x mat.Matrix) {
	r.Helper()
	n, _ := a.Dims()
	one, left, right := identity(n, n), product(x, a), product(a, x)
	if !mat.EqualApprox(left, one, 30*r.u*oneNorm(a)*oneNorm(x)) {
		left = right
	}
	r.within("the inverse", left, one, float64(n), oneNorm(a), oneNorm(x))
}

// same requires equal elements, and takes NaN to equal NaN.
func (r *rig[T]) same(what string, want, got mat.Matrix) {
	r.Helper()
	mapped(got, func(i, j int, x float64) float64 {
		if y := want.At(i, j); x != y && !(math.IsNaN(x) && math.IsNaN(y)) {
			r.Fatalf("%s of %s: element (%d, %d) is %v, and should be %v", what, r.about, i, j, x, y)
		}
		return 0
	})
}

func oneNorm(a mat.Matrix) float64 { return mat.Norm(a, 1) }

// rightSideFor returns A·X for a random X, which suits A's scale.
func rightSideFor[T lapack.Float](a mat.Matrix, columns int) *mat.Dense {
	_, n := a.Dims()
	return rounded[T](product(a, gaussian(99, n, columns)))
}
