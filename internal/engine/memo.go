package engine

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/clnum/clnum/kernels"
)

type memo[V any] struct {
	mu    sync.Mutex
	value atomic.Pointer[V]
}

// Memo returns the value that d keeps under key, calling build if there is
// none. Concurrent callers share one build, and an error is not kept. As with
// context values, the key's type should be private to the caller.
func Memo[K comparable, V any](d *Device, key K, build func() (V, error)) (V, error) {
	entry, ok := d.memos.Load(key)
	if !ok {
		entry, _ = d.memos.LoadOrStore(key, new(memo[V]))
	}
	m := entry.(*memo[V])
	if v := m.value.Load(); v != nil {
		return *v, nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if v := m.value.Load(); v != nil {
		return *v, nil
	}
	v, err := build()
	if err == nil {
		m.value.Store(&v)
	}
	return v, err
}

// Verdict is [Memo], and also keeps an error for which lasting is true, so that a failed build is not tried again.
func Verdict[K comparable, V any](d *Device, key K, lasting func(error) bool, build func() (V, error)) (V, error) {
	type verdict struct {
		value V
		err   error
	}
	v, err := Memo(d, key, func() (verdict, error) {
		value, err := build()
		if err != nil && lasting(err) {
			return verdict{err: err}, nil
		}
		return verdict{value: value}, err
	})
	return v.value, cmp.Or(err, v.err)
}

// Choices returns the rows of f's tuning table that d can run on type t, best
// first. The slice is shared, so the address of a row can be a [Memo] key.
func (d *Device) Choices(f *kernels.Family, t kernels.Type) ([]kernels.Choice, error) {
	type key struct {
		family *kernels.Family
		typ    kernels.Type
	}
	return Memo(d, key{f, t}, func() ([]kernels.Choice, error) {
		return f.Choices(d.Target, t, slices.Concat(d.config.Tuning[f.Name], d.tuned[f.Name]), d.config.Variants[f.Name])
	})
}
