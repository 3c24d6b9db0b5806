package cl

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

// Drivers, and the LLVM inside them, install signal handlers while they start
// and compile. Under those a nil dereference in Go kills the process and
// os/signal hears nothing. So such calls run between holdSignals and its
// release, which puts back each handler that C code replaced.
//
// SIGFPE is left to the driver. Go tests its divisors and needs no signal, but
// OpenCL C lets a kernel divide an integer by zero, which PoCL survives only
// through its handler.

// action is a struct sigaction. On every supported system it starts with the
// handler, and is no larger than this.
type action [32]uintptr

func (a *action) handler() uintptr { return a[0] }

func (a *action) flags() uint32 {
	if runtime.GOOS == "darwin" {
		return uint32(uint64(a[1]) >> 32) // After a mask of 4 bytes.
	}
	return uint32(a[17]) // After a mask of 128 bytes.
}

// spoilt reports whether a is a driver's doing, given what the signal had before, and Go's own handler.
func (a *action) spoilt(sig uintptr, before *action, goHandler uintptr) bool {
	switch a.handler() {
	case before.handler():
		// A handler that was saved and put back with signal(3) has lost SA_ONSTACK.
		return a.handler() > sigIgnore && a.flags() != before.flags()
	case goHandler, sigDefault, sigIgnore:
		// os/signal may have installed these meanwhile, but it leaves SIGSEGV alone.
		return sig == sigSegv
	}
	return true
}

const (
	classicSignals = 32
	sigFPE         = 8
	sigSegv        = 11
	sigDefault     = 0
	sigIgnore      = 1
)

var signals struct {
	sync.Mutex
	holds atomic.Int32
	saved [classicSignals]action
}

var sigactionFunction = sync.OnceValue(func() *function {
	return &function{name: "sigaction", address: sigactionAddress()}
})

//go:uintptrescapes
func sigaction(args ...uintptr) { invoke(sigactionFunction().address, args) }

func holdSignals() (release func()) {
	if sigactionFunction().address == 0 {
		return func() {}
	}
	signals.Lock()
	defer signals.Unlock()
	if signals.holds.Add(1) == 1 {
		for sig := uintptr(1); sig < classicSignals; sig++ {
			sigaction(sig, 0, uintptr(unsafe.Pointer(&signals.saved[sig])))
		}
	}
	return func() {
		repairSignals()
		signals.holds.Add(-1)
	}
}

// repairSignals undoes what drivers have changed during the current holds.
func repairSignals() {
	if signals.holds.Load() == 0 {
		return
	}
	signals.Lock()
	defer signals.Unlock()
	goHandler := signals.saved[sigSegv].handler()
	var now action
	for sig := uintptr(1); sig < classicSignals; sig++ {
		now = signals.saved[sig] // What stays if the system refuses the question.
		sigaction(sig, 0, uintptr(unsafe.Pointer(&now)))
		if sig != sigFPE && now.spoilt(sig, &signals.saved[sig], goHandler) {
			sigaction(sig, uintptr(unsafe.Pointer(&signals.saved[sig])), 0)
		}
	}
}
