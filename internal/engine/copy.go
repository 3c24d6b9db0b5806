package engine

import (
	"cmp"
	"fmt"
	"math/bits"
	"math/cmplx"
	"slices"

	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/kernels"
)

// Copy copies src to dst, which have one shape and type. They may overlap.
func (s *Stream) Copy(dst, src View) error {
	if err := s.Check(Operand{"dst", &dst}, Operand{"src", &src}); err != nil {
		return err
	}
	if !dst.SameShape(&src) {
		return fmt.Errorf("%w: dst is %v and src is %v", ErrShape, dst.Dims(), src.Dims())
	}
	if err := CheckOutput("dst", &dst); err != nil || dst.Len() == 0 {
		return err
	}
	if Same(&dst, &src) && dst.Conj == src.Conj {
		return nil
	}
	if Overlap(&dst, &src) {
		temp, err := s.Clone(src)
		if err != nil {
			return err
		}
		defer temp.Buf.Close()
		src = temp
	}
	w := newWalk(&dst, &src)
	switch {
	case s.dev.IsHost():
		return copyOnHost(dst.Buf, src.Buf, &w)
	case w.flat():
		size := dst.Buf.Type.Size()
		return s.enqueue([]Arg{Out(dst.Buf), In(src.Buf)}, func(q cl.Queue) error {
			return q.Copy(dst.Buf.block.mem, w.dstOffset*size, src.Buf.block.mem, w.srcOffset*size, w.shape[0]*size, s.timed("copy", 2*w.shape[0]*size))
		})
	}
	return s.copyOnDevice(dst.Buf, src.Buf, &w)
}

// Clone returns a contiguous copy of v, which the caller has checked.
func (s *Stream) Clone(v View) (View, error) {
	clone, err := s.Alloc(v.Buf.Type, v.Shape[:v.Rank]...)
	if err != nil {
		return View{}, err
	}
	if err := s.Copy(clone, v); err != nil {
		clone.Buf.Close()
		return View{}, err
	}
	return clone, nil
}

// walk is a copy with its axes merged where they step as one. Axis 0 is the
// destination's fastest, and axis 1 the source's fastest among the rest. There
// are at least two.
type walk struct {
	rank                 int
	shape, dst, src      [MaxRank]int
	dstOffset, srcOffset int
	conj                 bool
}

func newWalk(dst, src *View) walk {
	type axis struct{ extent, dst, src int }
	w := walk{dstOffset: dst.Offset, srcOffset: src.Offset, conj: dst.Conj != src.Conj}
	axes := make([]axis, 0, MaxRank)
	for i, extent := range dst.Shape[:dst.Rank] {
		a := axis{extent, dst.Strides[i], src.Strides[i]}
		if a.dst < 0 {
			w.dstOffset, w.srcOffset = w.dstOffset+(extent-1)*a.dst, w.srcOffset+(extent-1)*a.src
			a.dst, a.src = -a.dst, -a.src
		}
		if extent > 1 {
			axes = append(axes, a)
		}
	}
	slices.SortFunc(axes, func(a, b axis) int { return cmp.Compare(a.dst, b.dst) })
	for i := len(axes) - 1; i > 0; i-- {
		if inner := &axes[i-1]; axes[i].dst == inner.extent*inner.dst && axes[i].src == inner.extent*inner.src {
			inner.extent *= axes[i].extent
			axes = slices.Delete(axes, i, i+1)
		}
	}
	if len(axes) > 2 {
		slices.SortStableFunc(axes[1:], func(a, b axis) int { return cmp.Compare(abs(a.src), abs(b.src)) })
	}
	for len(axes) < 2 {
		axes = append(axes, axis{1, 1, 1})
	}
	w.rank = len(axes)
	for i, a := range axes {
		w.shape[i], w.dst[i], w.src[i] = a.extent, a.dst, a.src
	}
	return w
}

func abs(x int) int { return max(x, -x) }

func (w *walk) flat() bool { return w.shape[1] == 1 && w.dst[0] == 1 && w.src[0] == 1 && !w.conj }

// tileWidth returns the width, a power of two, of tiles that hold at most area elements.
func (w *walk) tileWidth(area int) int {
	ceil := func(n int) int { return 1 << bits.Len(uint(n-1)) }
	width := min(ceil(w.shape[0]), area)
	if transposing := abs(w.src[1]) < abs(w.src[0]); transposing {
		square := 1 << (bits.Len(uint(area)) / 2)
		width = min(width, max(square, area/ceil(w.shape[1])))
	}
	return width
}

// CeilDiv returns a/b rounded up, for a ≥ 0 and b > 0.
func CeilDiv(a, b int) int { return (a + b - 1) / b }

type copier struct {
	kernel      *Kernel
	items, tile int
}

func (d *Device) copier(t kernels.Type) (copier, error) {
	type key struct{ size int }
	return Memo(d, key{t.Size()}, func() (copier, error) {
		return d.FirstBuilt(kernels.Copy, t, func(choice kernels.Choice) (c copier, err error) {
			c = copier{items: choice.Params["ITEMS"], tile: choice.Params["TILE"]}
			c.kernel, err = d.KernelFor(kernels.CopyProgram(choice.Params), fmt.Sprint("copy", t.Size()), c.items)
			return c, err
		})
	})
}

func (s *Stream) copyOnDevice(dst, src *Buffer, w *walk) error {
	c, err := s.dev.copier(dst.Type)
	if err != nil {
		return err
	}
	width := w.tileWidth(c.tile)
	tiles := CeilDiv(w.shape[0], width) * CeilDiv(w.shape[1], c.tile/width)
	for _, extent := range w.shape[2:w.rank] {
		tiles *= extent
	}
	var mask uint64
	if w.conj {
		mask = 1 << 63 // The sign of the imaginary part, in the last eight bytes of either complex type.
	}
	return s.Launch(c.kernel, Grid{tiles, c.items},
		Out(dst), Long(w.dstOffset), Value(w.dst), In(src), Long(w.srcOffset), Value(w.src),
		Value(w.shape), Int(w.rank), Int(width), Value(mask))
}

func copyOnHost(dst, src *Buffer, w *walk) error {
	to, err := dst.hostBytes()
	if err != nil {
		return err
	}
	from, err := src.hostBytes()
	if err != nil {
		return err
	}
	switch dst.Type.Size() {
	case 1:
		copyElements[uint8](to, from, w, nil)
	case 2:
		copyElements[uint16](to, from, w, nil)
	case 4:
		copyElements[uint32](to, from, w, nil)
	case 8:
		copyElements(to, from, w, func(z complex64) complex64 { return complex(real(z), -imag(z)) })
	default:
		copyElements(to, from, w, cmplx.Conj)
	}
	return nil
}

func copyElements[T kernels.Element](dstBytes, srcBytes []byte, w *walk, conj func(T) T) {
	const area = 1024
	dst, src, width := Elements[T](dstBytes), Elements[T](srcBytes), w.tileWidth(area)
	var visit func(axis, to, from int)
	visit = func(axis, to, from int) {
		if axis > 1 {
			for i := range w.shape[axis] {
				visit(axis-1, to+i*w.dst[axis], from+i*w.src[axis])
			}
			return
		}
		for y0, height := 0, area/width; y0 < w.shape[1]; y0 += height {
			for x := 0; x < w.shape[0]; x += width {
				for y := y0; y < min(y0+height, w.shape[1]); y++ {
					copyRun(dst, src, to+x*w.dst[0]+y*w.dst[1], from+x*w.src[0]+y*w.src[1], min(width, w.shape[0]-x), w, conj)
				}
			}
		}
	}
	visit(w.rank-1, w.dstOffset, w.srcOffset)
}

func copyRun[T kernels.Element](dst, src []T, to, from, n int, w *walk, conj func(T) T) {
	switch toStep, fromStep := w.dst[0], w.src[0]; {
	case w.conj:
		for i := range n {
			dst[to+i*toStep] = conj(src[from+i*fromStep])
		}
	case toStep == 1 && fromStep == 1:
		copy(dst[to:to+n], src[from:])
	default:
		for i := range n {
			dst[to+i*toStep] = src[from+i*fromStep]
		}
	}
}
