package engine

import (
	"slices"
	"sync"
)

// recent holds values, the most recently used first.
type recent[K comparable, V any] struct {
	mu      sync.Mutex
	entries []recentEntry[K, V]
}

type recentEntry[K comparable, V any] struct {
	key   K
	value V
}

// Recent is [Memo] for keys without number: d keeps the last few values of each type of key and value. One that drops
// out may still be in use, so it is not closed, and the garbage collector frees its buffers.
func Recent[K comparable, V any](d *Device, most int, key K, build func() (V, error)) (V, error) {
	r, _ := Memo(d, (*recent[K, V])(nil), func() (*recent[K, V], error) { return new(recent[K, V]), nil })
	if value, ok := r.get(key); ok {
		return value, nil
	}
	value, err := build()
	if err == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.entries = slices.Insert(r.entries[:min(len(r.entries), most-1)], 0, recentEntry[K, V]{key, value})
	}
	return value, err
}

func (r *recent[K, V]) get(key K) (value V, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, entry := range r.entries {
		if entry.key == key {
			copy(r.entries[1:], r.entries[:i])
			r.entries[0] = entry
			return entry.value, true
		}
	}
	return value, false
}
