package dropin

import "github.com/clnum/clnum/kernels"

// task is a call of level 3 with good arguments, or a part of one.
type task interface {
	fits(*Route) bool

	// split returns smaller tasks that do the same if run in order, or nil.
	// Halving the longest side keeps the transfers least.
	split() []task

	// onDevice returns, with an error, the parts that are still to do.
	onDevice(*Route) (left []task, err error)
	onHost()
}

// weighs reports whether a call is worth making into a task, to compare its costs.
func (r *Route) weighs(multiplies bool, flops float64) bool {
	return !r.tooSmall(flops) && (multiplies || r.always)
}

// offload does t on the device, and leaves to gonum whatever is not done when an error comes.
func (r *Route) offload(t task) {
	left, err := r.inTiles(t)
	for _, part := range left {
		part.onHost()
	}
	if err != nil {
		r.FellBack(err)
	}
}

// inTiles does t on the device. With an error it returns the parts that are still to do, in order.
func (r *Route) inTiles(t task) (left []task, err error) {
	var parts []task
	if !t.fits(r) {
		parts = t.split()
	}
	if parts == nil {
		return t.onDevice(r)
	}
	for i, part := range parts {
		if left, err = r.inTiles(part); err != nil {
			return append(left, parts[i+1:]...), err
		}
	}
	return nil, nil
}

// inOneJob is [task.onDevice] for a task that is done wholly or not at all.
func (r *Route) inOneJob(t task, work func(*Job) error) (left []task, err error) {
	if err := r.Run(work); err != nil {
		return []task{t}, err
	}
	return nil, nil
}

// traffic returns the bytes to count for an output: down, and also up if it is
// read, and once more if it is copied on its return.
func traffic[T kernels.Scalar](m Matrix[T], isInput bool) int {
	switch {
	case isInput:
		return 3 * m.Bytes()
	case m.Uplo != 0:
		return 2 * m.Bytes()
	}
	return m.Bytes()
}
