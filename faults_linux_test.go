//go:build amd64 || arm64

package clnum_test

import (
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// B16 again, with a stride that takes the last index past 2³¹. Only two pages are ever touched.
func TestIndexBeyond32Bits(t *testing.T) {
	const stride = 1<<31 + 8
	memory, err := unix.Mmap(-1, 0, 4*(stride+4), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err != nil {
		t.Skipf("no room for 8 GiB of addresses: %v", err)
	}
	defer func() { _ = unix.Munmap(memory) }()
	a := unsafe.Slice((*float32)(unsafe.Pointer(&memory[0])), stride+4)
	onEachRoute(t, func(s subject) {
		a[0], a[1], a[stride], a[stride+1] = 1, 2, 3, 4
		s.Sgemm('N', 'N', 2, 2, 2, 1, a, stride, []float32{5, 6, 7, 8}, 2, 0, a[2:], stride)
		s.holds("[[1 2 19 22] [3 4 43 50]]", [][]float32{a[:4], a[stride:]})
		s.holds("14", s.Sdot(2, a, stride, a[1:], stride))
	})
}
