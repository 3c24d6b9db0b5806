package dropin

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// withRoom returns an adapter that forces calls onto d, in tiles of so many bytes unless that is 0.
func withRoom(d *device.Device, bytes int64) *adapter {
	impl := newAdapter(d, Always)
	for _, r := range []*Route{impl.s.gemm, impl.s.symm, impl.s.syrk, impl.s.trmm, impl.s.trsm, impl.c.gemm, impl.c.symm, impl.c.syrk, impl.c.trmm, impl.c.trsm} {
		r.room = cmp.Or(bytes, r.room)
	}
	return impl
}

func tiled(m method) bool { return m.level() == 3 && singlePrecision(m) }

func TestTilesWithEveryFlag(t *testing.T) {
	d, reference := devtest.OpenCL(t), fixedGonum(t)
	for room, sizes := range map[int64][]int{1: {0, 1, 2, 3}, 1000: {2, 9, 14, 23}} {
		impl := through(withRoom(d, room))
		eachMethod(t, tiled, func(t *testing.T, m method) {
			for c := range m.calls(style{least: 48, sizes: sizes}) {
				c.requireAgreement(t, c.on(reference), c.onDevice(t, d, impl))
			}
		})
	}
}

func TestCallsLargerThanTheDevice(t *testing.T) {
	for name, pose := range map[string]func(*kernels.Target){
		"its memory":                  func(t *kernels.Target) { t.Memory, t.MaxAlloc = 1<<19, 1<<19 },
		"its largest buffer":          func(t *kernels.Target) { t.MaxAlloc = 1 << 18 },
		"its largest buffer as a GPU": func(t *kernels.Target) { devtest.SmallGPU(t); t.MaxAlloc = 1 << 18 },
	} {
		t.Run(name, func(t *testing.T) {
			d, reference := devtest.OpenCL(t, devtest.Pose(pose)), fixedGonum(t)
			impl := through(NewBLAS(d, Always))
			eachMethod(t, tiled, func(t *testing.T, m method) {
				for c := range m.calls(style{only: 1, sizes: []int{263, 277}, busy: true}) {
					c.requireAgreement(t, c.on(reference), c.onDevice(t, d, impl))
				}
			})
		})
	}
}

// smallPanels makes a device pose as a discrete GPU that cuts even a small product into panels.
var smallPanels = []device.Option{devtest.Pose(devtest.SmallGPU), devtest.With(func(c *engine.Config) {
	c.Tuning = map[string][]kernels.Choice{kernels.Offload.Name: {{Variant: "gemm", Params: kernels.Params{
		"HOST_MFLOPS": 1, "UNIT_MFLOPS": 1, "COPY_MBS": 1, "TILE": 4, "PANEL_KB": 4,
	}}}}
})}

func TestPanelsMoveEachElementOnce(t *testing.T) {
	const n, bytes, betaArgument = 50, 50 * 50 * 4, 10
	d, reference := devtest.OpenCL(t, smallPanels...), fixedGonum(t)
	impl, square := newAdapter(d, Always), shaped[float32](n, n)
	require.Len(t, product[float32]{a: square, b: square, c: square}.panels(impl.s.gemm), 4)
	for c := range methodNamed("Sgemm").calls(style{least: 18, sizes: []int{n}, busy: true}) {
		c.on(through(impl)) // The first call may upload known answers.
		before, inputs := d.Stats(), 3
		if c.args[betaArgument] == 0i {
			inputs = 2
		}
		c.requireAgreement(t, c.on(reference), c.onDevice(t, d, through(impl)))
		require.EqualValues(t, inputs*bytes, d.Stats().BytesUp-before.BytesUp)
		require.EqualValues(t, bytes, d.Stats().BytesDown-before.BytesDown)
	}
}
