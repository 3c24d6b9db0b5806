package fft

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// mostPlans bounds the transforms, and the convolutions, that a device keeps for the one-call forms.
const mostPlans = 16

// planKey is everything that such a plan depends on.
type planKey struct {
	signal, result kernels.Type
	rank, count    int
	shape, axes    perAxis
	scaling        Scaling

	trig Trig

	filter    [engine.MaxRank]int
	mode      Mode
	correlate bool
}

// cached returns the plan for a call, and builds it if the device has none. It completes key from the call and its options.
func cached[P any](stream *device.Stream, k *call, key planKey, opts []Option, build func(*engine.Device, operand) (P, error)) (plan P, err error) {
	s := (*engine.Stream)(stream)
	if err := k.checkViews(s); err != nil {
		return plan, err
	}
	result, view := k.resultAndSignal()
	signal := operand{view.Buf.Type, view.Dims()}
	o, err := readOptions(signal.shape, opts)
	if err != nil {
		return plan, err
	}
	key.signal, key.result, key.scaling = signal.typ, result.Buf.Type, o.scaling
	key.rank, key.shape, key.count, key.axes = view.Rank, perAxisOf(signal.shape), len(o.axes), perAxisOf(o.axes)

	return engine.Recent(s.Device(), mostPlans, key, func() (P, error) { return build(s.Device(), signal) })
}
