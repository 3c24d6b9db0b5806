package bench

import (
	"runtime"
	"slices"
	"time"
)

// timer times anything that queues calls and can wait for them. clnum, gonum and the peers all go through it.
type timer struct{ call, wait func() error }

func nothing() error { return nil }

// direct is the timer of a function that returns when its work is done.
func direct(call func()) timer {
	return timer{wait: nothing, call: func() error {
		call()
		return nil
	}}
}

// round returns the time of n calls, back to back, and one wait.
func (t timer) round(n int) (time.Duration, error) {
	start := time.Now()
	for range n {
		if err := t.call(); err != nil {
			return 0, err
		}
	}
	err := t.wait()
	return max(time.Since(start), time.Nanosecond), err
}

// seconds returns the median time of a call, over rounds that together take about limit. It leaves the first call,
// which may compile, to the caller. A call that alone takes longer than limit is timed once.
func (t timer) seconds(limit time.Duration) (float64, error) {
	const rounds, growth = 5, 8
	runtime.GC() // Otherwise the collector may take a core during the rounds.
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
	slices.Sort(times)
	return times[len(times)/2].Seconds() / float64(n), nil
}
