package engine

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/clnum/clnum/kernels"
)

// Buffer is the memory behind a set of views. One that becomes unreachable is closed.
type Buffer struct {
	Type kernels.Type
	Len  int // Elements.

	dev     *Device
	cleanup runtime.Cleanup

	// Guarded by dev.mu. Closing clears both, so a stale view cannot reach a reused block.
	block *block
	host  []byte
	twin  *Buffer // See [View.RealParts].

	shared *sharing // See [Stream.AllocShared].
}

// Device returns the device that holds b.
func (b *Buffer) Device() *Device { return b.dev }

// usableOn needs d.mu.
func (b *Buffer) usableOn(d *Device) error {
	if b.dev != d {
		return fmt.Errorf("the array belongs to another device (%s), not to the stream's (%s)", b.dev.Name, d.Name)
	}
	if b.block == nil {
		return fmt.Errorf("the array: %w", ErrClosed)
	}
	if b.shared != nil && b.shared.loans > 0 {
		return errLent
	}
	return nil
}

// Close returns the memory to the pool. Work that is already queued still sees it.
func (b *Buffer) Close() {
	if b == nil {
		return
	}
	b.dev.mu.Lock()
	defer b.dev.mu.Unlock()
	if b.block != nil && !b.dev.closed {
		b.cleanup.Stop()
		b.dev.pool.takeBack(b.block)
	}
	b.block, b.host = nil, nil
	if b.twin != nil {
		b.twin.block, b.twin.host = nil, nil
	}
}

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

// alias returns b's memory as a buffer that closing b leaves usable, for the commands of a hold. It needs dev.mu.
func (b *Buffer) alias() *Buffer {
	return &Buffer{Type: b.Type, Len: b.Len, dev: b.dev, block: b.block}
}

// hold keeps the device open, and the blocks of some aliases from the pool, while a user's function has their memory or
// their handles. It needs c.mu.
func (c *core) hold(aliases ...*Buffer) {
	c.holds++
	for _, b := range aliases {
		b.block.holds++
	}
}

// letGo ends a hold. It needs c.mu.
func (c *core) letGo(aliases ...*Buffer) {
	c.holds--
	for _, b := range aliases {
		if b.block.holds--; b.block.orphaned {
			c.pool.takeBack(b.block)
		}
	}
}

// HostData returns all the elements of a buffer on the host device.
func HostData[T kernels.Element](b *Buffer) ([]T, error) {
	data, err := b.hostBytes()
	return Elements[T](data), err
}

func (b *Buffer) hostBytes() ([]byte, error) {
	b.dev.mu.Lock()
	defer b.dev.mu.Unlock()
	return b.host, b.usableOn(b.dev)
}

// Bytes returns the memory of a slice.
func Bytes[T kernels.Element](data []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), len(data)*int(unsafe.Sizeof(T(0))))
}

// Elements is the inverse of [Bytes].
func Elements[T kernels.Element](data []byte) []T {
	if len(data) == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(T(0))))
}
