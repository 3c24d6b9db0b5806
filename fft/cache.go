package fft

import (
	"slices"
	"sync"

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

// recent holds plans, the most recently used first. One that drops out may still be in use, so it is not closed: the
// garbage collector frees its tables.
type recent[P any] struct {
	mu      sync.Mutex
	entries []recentPlan[P]
}

type recentPlan[P any] struct {
	key  planKey
	plan P
}

func (r *recent[P]) get(key planKey) (plan P, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, entry := range r.entries {
		if entry.key == key {
			copy(r.entries[1:], r.entries[:i])
			r.entries[0] = entry
			return entry.plan, true
		}
	}
	return plan, false
}

func (r *recent[P]) add(key planKey, plan P) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.entries = slices.Insert(r.entries[:min(len(r.entries), mostPlans-1)], 0, recentPlan[P]{key, plan})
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

	plans, _ := engine.Memo(s.Device(), (*recent[P])(nil), func() (*recent[P], error) { return new(recent[P]), nil })
	plan, ok := plans.get(key)
	if ok {
		return plan, nil
	}
	if plan, err = build(s.Device(), signal); err == nil {
		plans.add(key, plan)
	}
	return plan, err
}
