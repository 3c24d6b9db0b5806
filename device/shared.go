package device

import (
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Shared is a row-major array whose elements Go code can also use in place. Where host and device have one memory, nothing is
// copied. With a discrete GPU the host has a pinned copy, which is sent and fetched at the full speed of the bus.
type Shared[T Element] struct{ array Array[T] }

// NewShared returns a shared array of zeros. It costs more to make than [New], so it is meant to be kept and reused.
func NewShared[T Element](s *Stream, shape ...int) (Shared[T], error) {
	defer s.begin("NewShared")()
	v, err := s.engine().AllocShared(kernels.TypeOf[T](), shape...)
	s.engine().Count(v.Len()*kernels.TypeOf[T]().Size(), 0)
	a, err := adopt[T]("NewShared", v, err)
	return Shared[T]{a}, err
}

// Array returns the array for routines and kernels. They refuse it while a call of Read or Write is under way.
func (a Shared[T]) Array() Array[T] { return a.array }

// Read waits for the work that writes a, and calls use with all the elements. It returns the error of use, if any.
// use must neither change the slice nor keep it. Several calls of Read may be under way at once.
func (a Shared[T]) Read(s *Stream, use func(values []T) error) error {
	return from("Read", engine.Lend(s.engine(), a.array.view().Buf, false, use))
}

// Write is [Shared.Read] for a use that may change the elements, and that has a to itself. The changes stand even if use
// returns an error. Any transfer of them is queued on s, and Write does not wait for it.
func (a Shared[T]) Write(s *Stream, use func(values []T) error) error {
	return from("Write", engine.Lend(s.engine(), a.array.view().Buf, true, use))
}

// Close is [Array.Close]. A slice that is lent stays valid until its call returns.
func (a Shared[T]) Close() error { return a.array.Close() }
