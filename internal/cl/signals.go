package cl

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// Drivers, and the LLVM inside them, install signal handlers while they start
// and compile. Under those a nil dereference in Go kills the process and
// os/signal hears nothing. So such calls run between holdSignals and its
// release, which puts back each handler that C code replaced.

// action is a struct sigaction. On every supported system it starts with the
// handler, and is no larger than this.
type action [32]uintptr

const (
	classicSignals = 32
	sigSegv        = 11
	sigIgnore      = 1 // SIG_IGN; SIG_DFL is 0.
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
	goHandler := signals.saved[sigSegv][0]
	var now action
	for sig := uintptr(1); sig < classicSignals; sig++ {
		sigaction(sig, 0, uintptr(unsafe.Pointer(&now)))
		// These three are what os/signal may have installed meanwhile.
		if handler := now[0]; handler > sigIgnore && handler != goHandler && handler != signals.saved[sig][0] {
			sigaction(sig, uintptr(unsafe.Pointer(&signals.saved[sig])), 0)
		}
	}
}
