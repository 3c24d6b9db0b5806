package engine

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
)

// memo is a value that is built at first need.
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
	return entry.(*memo[V]).get(build)
}

func (m *memo[V]) get(build func() (V, error)) (V, error) {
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

// Recent is [Memo] for keys without number: d keeps the last few values of each type of key and value. One that drops
// out may still be in use, so it is not closed, and the garbage collector frees its buffers and kernels.
func Recent[K comparable, V any](d *Device, most int, key K, build func() (V, error)) (V, error) {
	r, _ := Memo(d, (*recent[K, V])(nil), func() (*recent[K, V], error) { return new(recent[K, V]), nil })
	return r.memoOf(key, most).get(build)
}

type recent[K comparable, V any] struct {
	mu      sync.Mutex
	entries []recentEntry[K, V] // The most recently used first.
}

type recentEntry[K comparable, V any] struct {
	key  K
	memo *memo[V]
}

// memoOf moves the entry of key to the front. A new one takes the place of the last, if there is no more room.
func (r *recent[K, V]) memoOf(key K, most int) *memo[V] {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.entries, func(e recentEntry[K, V]) bool { return e.key == key })
	if i < 0 {
		i = min(len(r.entries), most-1)
		r.entries = append(r.entries[:i], recentEntry[K, V]{key, new(memo[V])})
	}
	entry := r.entries[i]
	copy(r.entries[1:], r.entries[:i])
	r.entries[0] = entry
	return entry.memo
}
