package engine

// RealParts returns the real parts of a checked complex view, in the same memory. Its buffer is a twin of v's with
// twice as many elements, and closing either closes both.
func (v View) RealParts() View {
	b := v.Buf
	b.dev.mu.Lock()
	defer b.dev.mu.Unlock()
	if b.twin == nil {
		b.twin = &Buffer{Type: b.Type.Real(), Len: 2 * b.Len, dev: b.dev, cleanup: b.cleanup, block: b.block, host: b.host, twin: b, shared: b.shared}
	}
	v.Buf, v.Offset, v.Conj = b.twin, 2*v.Offset, false
	for axis := range v.Rank {
		v.Strides[axis] *= 2
	}
	return v
}
