package dropin

import (
	"cmp"
	"errors"
	"sync"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Job is one visit to the device, on a stream of its own so that concurrent
// callers overlap. [In], [Out] and [InOut] stage its operands. When one fails
// it returns the zero array, which every operation refuses, and [Route.Run]
// reports the first error.
type Job struct {
	stream  *engine.Stream
	buffers []*engine.Buffer
	results []result
	err     error
}

// result is an array that goes back to the host.
type result struct {
	src engine.View
	dst cl.Rows

	// fill, if set, takes the array from a landing once all results have arrived.
	// It serves an operand that is also an input, or that is only a part of dst.
	fill func(packed []byte)
}

// Stream returns the stream for the job's operations.
func (j *Job) Stream() *device.Stream { return (*device.Stream)(j.stream) }

// In returns a copy of m on the device.
func In[T kernels.Scalar](j *Job, m Matrix[T]) device.Array[T] {
	return asOperand(stage(j, m, true), m)
}

// Out returns an array whose elements replace those of m, which are not read.
// A job that fails may leave anything in them.
func Out[T kernels.Scalar](j *Job, m Matrix[T]) device.Array[T] { return output(j, m, false) }

// InOut returns a copy of m whose elements replace those of m if the job succeeds.
func InOut[T kernels.Scalar](j *Job, m Matrix[T]) device.Array[T] { return output(j, m, true) }

// replacing is [Out] for elements that are an input too, in another role, and so must outlast a failure.
func replacing[T kernels.Scalar](j *Job, m Matrix[T]) device.Array[T] {
	a := Out(j, m)
	j.results[len(j.results)-1].fill = m.fill
	return a
}

// scaledBy stages an output that is multiplied by beta, and so is not read if that is 0.
func scaledBy[T, S kernels.Scalar](j *Job, beta S, m Matrix[T]) device.Array[T] {
	return output(j, m, beta != 0)
}

func output[T kernels.Scalar](j *Job, m Matrix[T], isInput bool) device.Array[T] {
	r := result{src: stage(j, m, isInput), dst: m.memory()}
	if isInput || m.Uplo != 0 {
		r.fill = m.fill
	}
	j.results = append(j.results, r)
	return asOperand(r.src, m)
}

// stage returns an array of the shape in which m is stored.
func stage[T kernels.Scalar](j *Job, m Matrix[T], upload bool) (v engine.View) {
	switch rows, cols := m.stored(); {
	case j.err != nil:
	case upload && rows > 0 && cols > 0:
		v, j.err = j.stream.Upload(kernels.TypeOf[T](), m.memory(), rows, cols)
	default:
		v, j.err = j.stream.Alloc(kernels.TypeOf[T](), rows, cols)
	}
	j.buffers = append(j.buffers, v.Buf)
	return v
}

func asOperand[T kernels.Scalar](v engine.View, m Matrix[T]) device.Array[T] {
	return Applied(m.Trans, device.Array[T](engine.ArrayOf[T](v)))
}

// Run calls work, which stages operands and queues operations, and then brings
// the results back. After an error every input is as it was. Either way the job
// holds nothing when Run returns, so the caller is free to call gonum.
func (r *Route) Run(work func(*Job) error) error {
	if err := r.unbuildable.Load(); err != nil {
		return *err
	}
	stream, err := r.dev.NewStream() // This reuses the queue of an earlier job.
	if err != nil {
		return err
	}
	j := &Job{stream: stream}
	defer j.release()
	err = work(j)
	if err = cmp.Or(j.err, err); err != nil {
		return err
	}
	return j.download()
}

// errDeclined ends a job through no fault of the device, as when its call has no elements or gonum would refuse it.
var errDeclined = errors.New("the call is for gonum")

// attempt reports whether work did a call on the device. If not, every input is as it was.
func (r *Route) attempt(work func(*Job) error) bool {
	err := r.Run(work)
	if err != nil && !errors.Is(err, errDeclined) {
		r.FellBack(err)
	}
	return err == nil
}

func (j *Job) release() {
	for _, b := range j.buffers {
		b.Close()
	}
	_ = j.stream.Close() // The results are in, or the job has its error already.
}

// landings holds memory for the results that cannot go straight to their operands.
var landings = sync.Pool{New: func() any { return new([]byte) }}

func (j *Job) download() error {
	size := 0
	for _, r := range j.results {
		if r.fill != nil {
			size += r.dst.Bytes()
		}
	}
	landing := landings.Get().(*[]byte)
	defer landings.Put(landing)
	if len(*landing) < size {
		*landing = make([]byte, size)
	}

	free := *landing
	for _, r := range j.results {
		dst := r.dst
		if r.fill != nil {
			dst, free = engine.Flat(free[:dst.Bytes()]), free[dst.Bytes():]
		}
		if err := j.stream.Read(dst, r.src); err != nil {
			return err
		}
	}

	landed := *landing
	for _, r := range j.results {
		if r.fill != nil {
			r.fill(landed)
			landed = landed[r.dst.Bytes():]
		}
	}
	return nil
}
