package engine

import (
	"fmt"
	"slices"
	"sync"

	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/kernels"
)

// recentKernels is the most kernels that [Device.Borrow] keeps, unless more are held.
const recentKernels = 256

// Loan is a kernel that stays built until it is returned.
type Loan struct {
	*Kernel
	shelf   *shelf
	program cl.Program
	build   func() error

	// Guarded by shelf.mu.
	holders int
	used    uint64
}

type shelf struct {
	dev   *Device
	mu    sync.Mutex
	loans map[string]*Loan
	room  int
	clock uint64
}

func (d *Device) shelf() *shelf {
	type key struct{}
	sh, _ := Memo(d, key{}, func() (*shelf, error) {
		return &shelf{dev: d, loans: map[string]*Loan{}, room: recentKernels}, nil
	})
	return sh
}

// Borrow is [Device.Kernel] for programs that are made from users' input, of which there may be no end: those used
// longest ago are released. The key stands for the kernel, so that source is called only for a build.
func (d *Device) Borrow(key, name string, source func() kernels.Program) (*Loan, error) {
	sh := d.shelf()
	sh.mu.Lock()
	l := sh.loans[key]
	if l == nil {
		l = &Loan{shelf: sh}
		l.build = sync.OnceValue(func() error { return l.load(source(), name) })
		sh.loans[key] = l
	}
	sh.clock++
	l.holders, l.used = l.holders+1, sh.clock
	sh.mu.Unlock()
	if err := l.build(); err != nil {
		sh.forget(key, l)
		return nil, err
	}
	return l, nil
}

// forget drops a failed build, so that the next call tries again.
func (sh *shelf) forget(key string, l *Loan) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if sh.loans[key] == l {
		delete(sh.loans, key)
	}
}

func (l *Loan) load(p kernels.Program, name string) (err error) {
	d := l.shelf.dev
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	if l.program, err = d.build(p); err != nil {
		return fmt.Errorf("building %s for %s: %w", p.Name, d.Name, err)
	}
	if l.Kernel, err = d.newKernel(l.program, p.Name+"."+name, name); err != nil {
		d.dropProgram(l.program)
	}
	return err
}

// Return ends the loan. Launches that are already queued are not disturbed.
func (l *Loan) Return() {
	if stale := l.shelf.takeBack(l); stale != nil {
		stale.release()
	}
}

// takeBack returns the kernel that has lost its place, if any.
func (sh *shelf) takeBack(l *Loan) (stale *Loan) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if l.holders--; len(sh.loans) <= sh.room {
		return nil
	}
	var staleKey string
	for key, other := range sh.loans {
		if other.holders == 0 && (stale == nil || other.used < stale.used) {
			staleKey, stale = key, other
		}
	}
	if stale != nil {
		delete(sh.loans, staleKey)
	}
	return stale
}

func (l *Loan) release() {
	d := l.shelf.dev
	if d.enter() != nil {
		return // Closing has released it.
	}
	defer d.leave()
	d.mu.Lock()
	d.kernels = slices.DeleteFunc(d.kernels, func(k *cl.Kernel) bool { return k == l.handle })
	d.mu.Unlock()
	l.handle.Release()
	d.dropProgram(l.program)
}

func (d *Device) dropProgram(program cl.Program) {
	d.mu.Lock()
	d.programs = slices.DeleteFunc(d.programs, func(p cl.Program) bool { return p == program })
	d.mu.Unlock()
	program.Release()
}
