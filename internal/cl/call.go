package cl

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"
)

// ErrNoLoader means that the system's OpenCL library could not be opened.
var ErrNoLoader = errors.New("no OpenCL loader")

// function is one entry point of the loader.
type function struct {
	name    string
	since   Version
	address uintptr
}

var functions []*function

func declare(name string, since Version) *function {
	f := &function{name: name, since: since}
	functions = append(functions, f)
	return f
}

var load = sync.OnceValue(func() error {
	symbol, err := openLoader()
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoLoader, err)
	}
	for _, f := range functions {
		f.address = symbol(f.name)
		if f.address == 0 && f.since <= Version12 {
			return fmt.Errorf("%w: the installed one predates OpenCL 1.2 (it has no %s)", ErrNoLoader, f.name)
		}
	}
	return mendPoCL()
})

// turns makes all calls take turns, once a driver has been found that is not safe for threads. That is the simulator Oclgrind.
// It runs commands inside the calls that flush or wait, so no call waits for another.
var turns struct {
	needed atomic.Bool
	sync.Mutex
}

func invoke(address uintptr, args []uintptr) uintptr {
	if turns.needed.Load() {
		turns.Lock()
		defer turns.Unlock()
	}
	return callC(address, args)
}

var (
	fault atomic.Pointer[func(call string) Status]
	live  atomic.Int64
)

// Inject lets a test fail calls. Until undo, each call whose name f answers
// with a status other than Success returns that status and skips the driver.
func Inject(f func(call string) Status) (undo func()) {
	fault.Store(&f)
	return func() { fault.Store(nil) }
}

// Live returns the number of handles made and not yet released.
func Live() int64 { return live.Load() }

func (f *function) check(s Status) error {
	if s == Success {
		return nil
	}
	return fmt.Errorf("%s: %w", f.name, s)
}

func (f *function) injected() error {
	if hook := fault.Load(); hook != nil {
		return f.check((*hook)(f.name))
	}
	return nil
}

// call invokes a function that returns a status.
//
//go:uintptrescapes
func (f *function) call(args ...uintptr) error {
	if err := f.injected(); err != nil {
		return err
	}
	return f.check(Status(invoke(f.address, args)))
}

// words lends the arguments of callOn a place on the heap, where invoke wants them.
var words = sync.Pool{New: func() any { return new([9]uintptr) }}

// callOn is call, without its allocation, for a function that takes no pointer to Go's heap or stack.
func (f *function) callOn(values ...uintptr) error {
	args := words.Get().(*[9]uintptr)
	defer words.Put(args)
	return f.call(args[:copy(args[:], values)]...)
}

// value invokes a function that returns a value and writes its status through
// a last argument, which value appends.
//
//go:uintptrescapes
func (f *function) value(args ...uintptr) (uintptr, error) {
	if err := f.injected(); err != nil {
		return 0, err
	}
	var status Status
	result := f.valueWithStatus(uintptr(unsafe.Pointer(&status)), args)
	return result, f.check(status)
}

//go:uintptrescapes
func (f *function) valueWithStatus(status uintptr, args []uintptr) uintptr {
	return invoke(f.address, append(args, status))
}

// made counts the handle that a successful call returned.
func made[H ~uintptr](handle uintptr, err error) (H, error) {
	if err != nil {
		return 0, err
	}
	live.Add(1)
	return H(handle), nil
}

// release gives a handle back. A failure leaves nothing for the caller to do.
func release[H ~uintptr](f *function, handle H) {
	if handle != 0 {
		invoke(f.address, []uintptr{uintptr(handle)})
		live.Add(-1)
	}
}

// query is a clGet*Info call bound to an object and a parameter.
type query func(size uintptr, value unsafe.Pointer, actual *uintptr) error

func (f *function) query(object, param uintptr) query {
	return func(size uintptr, value unsafe.Pointer, actual *uintptr) error {
		return f.call(object, param, size, uintptr(value), uintptr(unsafe.Pointer(actual)))
	}
}

func (f *function) queryOn(object uintptr, d Device, param uintptr) query {
	return func(size uintptr, value unsafe.Pointer, actual *uintptr) error {
		return f.call(object, d.id, param, size, uintptr(value), uintptr(unsafe.Pointer(actual)))
	}
}

type word interface {
	~uint8 | ~int32 | ~uint32 | ~uint64 | ~uintptr
}

func scalar[T word](q query) (T, error) {
	var v T
	err := q(unsafe.Sizeof(v), unsafe.Pointer(&v), nil)
	return v, err
}

func list[T word](q query) ([]T, error) {
	var size uintptr
	if err := q(0, nil, &size); err != nil || size == 0 {
		return nil, err
	}
	v := make([]T, size/unsafe.Sizeof(T(0)))
	return v, q(size, unsafe.Pointer(unsafe.SliceData(v)), nil)
}

func text(q query) (string, error) {
	b, err := list[byte](q)
	return strings.TrimSpace(strings.TrimRight(string(b), "\x00")), err
}

func cString(s string) *byte { return &append([]byte(s), 0)[0] }
