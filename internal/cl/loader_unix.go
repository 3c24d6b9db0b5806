//go:build !noopencl && (linux || darwin) && (amd64 || arm64)

package cl

import (
	"runtime"

	"github.com/ebitengine/purego"
)

func openLoader() (symbol func(string) uintptr, err error) {
	names := []string{"libOpenCL.so.1", "libOpenCL.so"}
	if runtime.GOOS == "darwin" {
		names = []string{"/System/Library/Frameworks/OpenCL.framework/OpenCL"}
	}
	for _, name := range names {
		library, openErr := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
		if openErr == nil {
			return func(name string) uintptr { return lookup(library, name) }, nil
		}
		if err == nil {
			err = openErr
		}
	}
	return nil, err
}

func lookup(library uintptr, name string) uintptr {
	address, _ := purego.Dlsym(library, name) // Zero says that it is missing.
	return address
}

func callC(address uintptr, args []uintptr) uintptr {
	result, _, _ := purego.SyscallN(address, args...)
	return result
}

func sigactionAddress() uintptr { return lookup(purego.RTLD_DEFAULT, "sigaction") }
