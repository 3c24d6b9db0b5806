package native

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
)

// ErrHostOnly is why a build with the noopencl tag, or for another system, opens nothing.
var ErrHostOnly = errors.New("this build is host-only, and loads no libraries")

// Library is an open shared library. It is never unloaded, since many keep threads of their own.
type Library struct {
	File   string
	handle uintptr
}

// Open opens the library with this base name, such as "fftw3", in the first of the major versions that is installed.
func Open(name string, versions ...string) (*Library, error) {
	var first error
	for _, version := range versions {
		for _, folder := range folders() {
			for _, file := range fileNames(name, version) {
				handle, err := open(filepath.Join(folder, file))
				if err == nil {
					return &Library{File: file, handle: handle}, nil
				}
				first = cmp.Or(first, err)
			}
		}
	}
	return nil, first
}

func fileNames(name, version string) []string {
	switch runtime.GOOS {
	case "darwin":
		return []string{"lib" + name + "." + version + ".dylib"}
	case "windows":
		return []string{name + ".dll", "lib" + name + ".dll", "lib" + name + "-" + version + ".dll", name + "64_" + version + ".dll"}
	default:
		return []string{"lib" + name + ".so." + version}
	}
}

// Bind returns a function that calls name with args. It keeps what they point to alive.
func (l *Library) Bind(name string, args ...any) (func() uintptr, error) {
	address, err := l.find(name)
	if err != nil {
		return nil, err
	}
	words, ok := asWords(args)
	if !ok {
		return reflected[uintptr](address, args), nil
	}
	// Reflection costs a microsecond a call, which would count against a peer on small cases.
	return func() uintptr {
		defer runtime.KeepAlive(args)
		return invoke(address, words)
	}, nil
}

// BindFloat is [Library.Bind] for a function that returns a float or a double.
func BindFloat[R float32 | float64](l *Library, name string, args ...any) (func() R, error) {
	address, err := l.find(name)
	if err != nil {
		return nil, err
	}
	return reflected[R](address, args), nil
}

// Call calls name once.
func (l *Library) Call(name string, args ...any) (uintptr, error) {
	call, err := l.Bind(name, args...)
	if err != nil {
		return 0, err
	}
	return call(), nil
}

// Text calls a function that returns a C string. It gives "" if there is no such function.
func (l *Library) Text(name string, args ...any) string {
	address, err := l.find(name)
	if err != nil {
		return ""
	}
	return reflected[string](address, args)()
}

// BindStatus is [Library.Bind] for a function that returns an int which is zero on success.
func (l *Library) BindStatus(name string, args ...any) (func() error, error) {
	call, err := l.Bind(name, args...)
	if err != nil {
		return nil, err
	}
	return func() error {
		if status := int32(call()); status != 0 {
			return fmt.Errorf("%s: %w", name, Status(status))
		}
		return nil
	}, nil
}

// Do calls, once, a function that returns an int which is zero on success.
func (l *Library) Do(name string, args ...any) error {
	call, err := l.BindStatus(name, args...)
	if err != nil {
		return err
	}
	return call()
}

// Status is a library's own error code.
type Status int32

func (s Status) Error() string { return fmt.Sprintf("status %d", int32(s)) }

func (l *Library) find(name string) (uintptr, error) {
	if address := lookup(l.handle, name); address != 0 {
		return address, nil
	}
	return 0, fmt.Errorf("%w: %s has no %s", errors.ErrUnsupported, l.File, name)
}

// asWords reports whether each argument travels as one machine word.
func asWords(args []any) ([]uintptr, bool) {
	const appleRegisters = 8 // Past these, Apple's arm64 packs arguments by their size.
	words := make([]uintptr, len(args))
	for i, arg := range args {
		switch v := reflect.ValueOf(arg); {
		case v.Kind() == reflect.Int32 && i >= appleRegisters && runtime.GOOS == "darwin":
			return nil, false
		case v.CanInt():
			words[i] = uintptr(v.Int())
		case v.CanUint():
			words[i] = uintptr(v.Uint())
		case v.Kind() == reflect.Pointer:
			words[i] = v.Pointer()
		default:
			return nil, false
		}
	}
	return words, true
}

func reflected[R uintptr | string | float32 | float64](address uintptr, args []any) func() R {
	types, values := make([]reflect.Type, len(args)), make([]reflect.Value, len(args))
	for i, arg := range args {
		types[i], values[i] = reflect.TypeOf(arg), reflect.ValueOf(arg)
	}
	function := reflect.New(reflect.FuncOf(types, []reflect.Type{reflect.TypeFor[R]()}, false))
	register(function.Interface(), address)
	return func() R { return function.Elem().Call(values)[0].Interface().(R) }
}
