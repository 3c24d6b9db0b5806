package fft

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// memory is the buffers of one call, and where its arrays start in them, in complex elements.
type memory struct {
	buffers [stores]*engine.Buffer
	bases   [stores]int
}

// task does or queues all or part of a job.
type task func(*engine.Stream, *memory) error

// schedule is everything that a call does, for one layout. Once made it does not change.
type schedule struct {
	tasks    []task
	typ      kernels.Type // The complex type of the plan's precision.
	scratch  [stores]int  // The elements of each scratch buffer.
	passes   int          // How many the data goes through on a device.
	variants []string
	variant  string
}

func (sched *schedule) add(variant string, tasks ...task) {
	sched.tasks = append(sched.tasks, tasks...)
	if !slices.Contains(sched.variants, variant) {
		sched.variants = append(sched.variants, variant)
		sched.variant = strings.Join(sched.variants, "+")
	}
}

// reserve notes that a task writes to d.
func (sched *schedule) reserve(d side) { sched.scratch[d.store] = max(sched.scratch[d.store], d.size) }

func (sched *schedule) scratchBytes() (bytes int64) {
	for _, size := range sched.scratch {
		bytes += int64(size) * int64(sched.typ.Size())
	}
	return bytes
}

// run takes all its scratch first, so that a refusal leaves the destination as it was.
func (sched *schedule) run(s *engine.Stream, m *memory) error {
	defer func() {
		for _, b := range m.buffers[work:] {
			b.Release()
		}
		clear(m.buffers[work:])
	}()
	for which, size := range sched.scratch {
		if size == 0 {
			continue
		}
		scratch, err := s.Scratch(sched.typ, size)
		if err != nil {
			return fmt.Errorf("scratch memory: %w", err)
		}
		m.buffers[which] = scratch
	}
	for _, task := range sched.tasks {
		if err := task(s, m); err != nil {
			return err
		}
	}
	return s.Submit(sched.variant)
}
