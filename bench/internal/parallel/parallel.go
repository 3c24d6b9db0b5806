package parallel

import (
	"runtime"
	"sync"
)

// Ranges cuts [0, n) into one range for each core, and calls do on all of them at once.
func Ranges(n int, do func(from, to int)) {
	parts := min(n, runtime.GOMAXPROCS(0))
	var group sync.WaitGroup
	for i := range parts {
		group.Go(func() { do(n*i/parts, n*(i+1)/parts) })
	}
	group.Wait()
}

// Each calls do for every index below n.
func Each(n int, do func(i int)) {
	Ranges(n, func(from, to int) {
		for i := from; i < to; i++ {
			do(i)
		}
	})
}

// Copy copies src to dst, which is as long. Fresh pages fault in faster on many cores.
func Copy(dst, src []byte) {
	Ranges(len(src), func(from, to int) { copy(dst[from:to], src[from:to]) })
}
