package device

import (
	"context"
	"fmt"
	"slices"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Element is the set of types that an array can hold: float32, float64,
// complex64, complex128, [Float16], [BFloat16], and the integers of 8 to 64 bits.
type Element = kernels.Element

// Array is a view of a buffer on a device: an offset, a shape of up to eight
// axes, and strides. Copying the value copies no elements.
type Array[T Element] engine.Array[T]

func (a Array[T]) view() engine.View { return engine.Array[T](a).View() }

func arrayOf[T Element](v engine.View) Array[T] { return Array[T](engine.ArrayOf[T](v)) }

// adopt returns a new array, or closes it if filling it failed.
func adopt[T Element](call string, v engine.View, err error) (Array[T], error) {
	if err != nil {
		v.Buf.Close()
		return Array[T]{}, from(call, err)
	}
	return arrayOf[T](v), nil
}

// New returns a row-major array of zeros. With no shape it has one element.
func New[T Element](s *Stream, shape ...int) (Array[T], error) {
	defer s.begin("New")()
	v, err := s.engine().Zeros(kernels.TypeOf[T](), shape...)
	s.engine().Count(v.Len()*kernels.TypeOf[T]().Size(), 0)
	return adopt[T]("New", v, err)
}

// Upload returns a row-major array that holds a copy of values. With no shape it is a vector.
func Upload[T Element](s *Stream, values []T, shape ...int) (Array[T], error) {
	if len(shape) == 0 {
		shape = []int{len(values)}
	}
	defer s.begin("Upload")()
	s.engine().Count(len(engine.Bytes(values)), 0)
	v, err := s.engine().Upload(kernels.TypeOf[T](), engine.Flat(values), shape...)
	return adopt[T]("Upload", v, err)
}

// Set copies values, in row-major order, to the elements of a. The caller may
// change values as soon as Set returns.
func (a Array[T]) Set(s *Stream, values []T) error {
	defer s.begin("Set", a.view())()
	return from("Set", s.engine().Write(a.view(), engine.Flat(values)))
}

// Download waits for a, and copies its elements in row-major order to out,
// whose length must be a.Len().
func (a Array[T]) Download(s *Stream, out []T) error {
	defer s.begin("Download", a.view())()
	return from("Download", s.engine().Read(engine.Flat(out), a.view()))
}

// DownloadContext is [Array.Download], but returns the context's cause, with out untouched, if that ends before a is ready.
// Once the copy has begun it is completed.
func (a Array[T]) DownloadContext(ctx context.Context, s *Stream, out []T) error {
	if err := s.engine().Ready(ctx, a.view()); err != nil {
		return from("DownloadContext", err)
	}
	return a.Download(s, out)
}

// Copy copies src to dst, which have the same shape. They may overlap.
func Copy[T Element](s *Stream, dst, src Array[T]) error {
	defer s.begin("Copy", dst.view(), src.view())()
	err := s.engine().Copy(dst.view(), src.view())
	if err == nil {
		err = s.engine().Submit("copy")
	}
	return from("Copy", err)
}

// Clone returns a row-major copy of a in a new buffer.
func (a Array[T]) Clone(s *Stream) (Array[T], error) {
	v := a.view()
	if err := s.engine().Check(engine.Operand{Name: "array", View: &v}); err != nil {
		return Array[T]{}, from("Clone", err)
	}
	defer s.begin("Clone", v, v)()
	clone, err := s.engine().Clone(v)
	if err == nil {
		err = s.engine().Submit("copy")
	}
	return adopt[T]("Clone", clone, err)
}

// Close frees the buffer of a, and so closes every view of it. Work that is
// already queued is not disturbed. A buffer that no view reaches is closed by
// the garbage collector, some time later.
func (a Array[T]) Close() error {
	a.view().Buf.Close()
	return nil
}

// Device returns the device that holds a, or nil for the zero Array.
func (a Array[T]) Device() *Device {
	if b := a.view().Buf; b != nil {
		return (*Device)(b.Device().Handle())
	}
	return nil
}

// Shape returns the length of each axis.
func (a Array[T]) Shape() []int {
	v := a.view()
	return v.Dims()
}

// Strides returns the distance, in elements, between neighbours on each axis.
func (a Array[T]) Strides() []int {
	v := a.view()
	return slices.Clone(v.Strides[:v.Rank])
}

// Offset returns the place of the first element in the buffer, counted in elements.
func (a Array[T]) Offset() int { return a.view().Offset }

// Len returns the number of elements, which is 0 if a.Err() is not nil.
func (a Array[T]) Len() int {
	if v := a.view(); v.Err() == nil {
		return v.Len()
	}
	return 0
}

// String gives the type and the shape, such as "float32[2 3]".
func (a Array[T]) String() string {
	return fmt.Sprint(kernels.TypeOf[T]().String(), fmt.Sprint(a.Shape()))
}
