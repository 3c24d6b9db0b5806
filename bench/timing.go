package bench

import (
	"cmp"
	"runtime"
	"slices"
	"time"
)

// timer times anything that queues calls and can wait for them. clnum, gonum and the peers all go through it.
type timer struct {
	call, wait func() error
	renewal    *renewal // Nil if the call can be repeated for ever.
}

// renewal restores an operand, off the clock, before calls in place can spoil it.
type renewal struct {
	restore        func() error
	lifespan, used int
}

func (p *problem) renewal(restore func(operand int) error) *renewal {
	if p.lifespan == 0 {
		return nil
	}
	return &renewal{lifespan: p.lifespan, restore: func() error {
		err := restore(p.last())
		for _, i := range p.spoils {
			err = cmp.Or(err, restore(i))
		}
		return err
	}}
}

func nothing() error { return nil }

// direct is the timer of a function that returns when its work is done.
func direct(call func()) timer {
	return timer{wait: nothing, call: func() error {
		call()
		return nil
	}}
}

// grant readies the operands for up to n calls, and says how many.
func (t timer) grant(n int) (int, error) {
	r := t.renewal
	if r == nil {
		return n, nil
	}
	n = min(n, r.lifespan)
	if r.used += n; r.used <= r.lifespan {
		return n, nil
	}
	r.used = n
	return n, cmp.Or(r.restore(), t.wait())
}

func (t timer) queue(n int) error {
	for range n {
		if err := t.call(); err != nil {
			return err
		}
	}
	return nil
}

// round returns the time of n calls, back to back, with one wait at the end and one before each renewal.
func (t timer) round(n int) (took time.Duration, err error) {
	for n > 0 {
		granted, err := t.grant(n)
		if err != nil {
			return 0, err
		}
		start := time.Now()
		if err := cmp.Or(t.queue(granted), t.wait()); err != nil {
			return 0, err
		}
		took, n = took+time.Since(start), n-granted
	}
	return max(took, time.Nanosecond), nil
}

// enqueue returns what the host spends on queuing a call that runs for this many seconds: the median time and
// the fewest allocations, which other goroutines can only add to, over short bursts on an idle queue.
func (t timer) enqueue(seconds float64, limit time.Duration) (*Enqueue, error) {
	const mostBursts, shortest, longest = 5, 6, 24
	affordable := int(limit.Seconds() / seconds)
	calls := min(max(affordable, shortest), longest)
	if affordable == 0 {
		calls = 2
	}
	var times, allocations []float64
	for range min(max(affordable/2/calls, 1), mostBursts) {
		cost, err := t.burst(calls)
		if err != nil {
			return nil, err
		}
		times, allocations = append(times, cost.SecondsEnqueue), append(allocations, cost.Allocations)
	}
	return &Enqueue{median(times), slices.Min(allocations)}, nil
}

// burst counts the allocations of all its calls, but leaves the first third off the clock: a wait cools the caches,
// and so does reading the count, which also stops the world.
func (t timer) burst(calls int) (Enqueue, error) {
	calls, err := t.grant(calls)
	if err != nil {
		return Enqueue{}, err
	}
	timed := max(calls*2/3, 1)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	warmErr := t.queue(calls - timed)
	start := time.Now()
	err = t.queue(timed)
	took := time.Since(start)
	runtime.ReadMemStats(&after)
	return Enqueue{took.Seconds() / float64(timed), float64(after.Mallocs-before.Mallocs) / float64(calls)}, cmp.Or(warmErr, err, t.wait())
}

func median[V cmp.Ordered](values []V) V {
	slices.Sort(values)
	return values[len(values)/2]
}

// seconds returns the median time of a call, over rounds that together take about limit. It leaves the first call,
// which may compile, to the caller. A call that alone takes longer than limit is timed once.
func (t timer) seconds(limit time.Duration) (float64, error) {
	const rounds, growth = 5, 8
	if limit >= time.Millisecond { // Anything shorter measures nothing.
		runtime.GC() // Otherwise the collector may take a core during the rounds.
	}
	n := 1
	took, err := t.round(n)
	if err != nil || took > limit {
		return took.Seconds(), err
	}
	// Finding the length of a round also warms the caches and raises the clocks.
	for target := limit / (rounds + 1); took < target*3/4; {
		n = max(n+1, int(float64(n)*min(growth, target.Seconds()/took.Seconds())))
		if took, err = t.round(n); err != nil {
			return 0, err
		}
	}
	times := make([]time.Duration, rounds)
	if took*rounds > 2*limit {
		times = times[:3]
	}
	for i := range times {
		if times[i], err = t.round(n); err != nil {
			return 0, err
		}
	}
	return median(times).Seconds() / float64(n), nil
}
