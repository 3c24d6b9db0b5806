package array

import (
	"cmp"
	"slices"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

func comparison[K Key]() func(a, b K) int {
	switch kernels.TypeOf[K]() {
	case kernels.Float16:
		return func(a, b K) int { return cmp.Compare(device.Float16(a).Float32(), device.Float16(b).Float32()) }
	case kernels.BFloat16:
		return func(a, b K) int { return cmp.Compare(device.BFloat16(a).Float32(), device.BFloat16(b).Float32()) }
	}
	return cmp.Compare[K]
}

func (job *sorting) onHost[K Key]() error {
	type entry struct {
		key   K
		index uint32
	}
	keys, err := engine.HostData[K](job.keys.Buf)
	if err != nil {
		return err
	}
	entries := make([]entry, job.keys.Len())
	for i := range entries {
		entries[i] = entry{keys[job.keys.Offset+i*job.keys.Strides[0]], uint32(i)}
	}
	compare, sign := comparison[K](), [...]int{Ascending: 1, Descending: -1}[job.order]
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(sign*compare(a.key, b.key), cmp.Compare(a.index, b.index)) })
	if job.sorted.Buf != nil {
		sorted, err := engine.HostData[K](job.sorted.Buf)
		if err != nil {
			return err
		}
		for i, e := range entries {
			sorted[job.sorted.Offset+i*job.sorted.Strides[0]] = e.key
		}
	}
	if job.words == nil {
		return nil
	}
	words, err := engine.HostData[uint32](job.words)
	if err != nil {
		return err
	}
	before := slices.Clone(words)
	for i, e := range entries {
		if words[i] = e.index; !job.numbered {
			words[i] = before[e.index]
		}
	}
	return nil
}
