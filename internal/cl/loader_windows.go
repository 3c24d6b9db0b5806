//go:build !noopencl && (amd64 || arm64)

package cl

import (
	"github.com/ebitengine/purego"
	"golang.org/x/sys/windows"
)

func openLoader() (symbol func(string) uintptr, err error) {
	// Only the system folder is searched, so a DLL planted beside a user's data is not loaded.
	library, err := windows.LoadLibraryEx("OpenCL.dll", 0, windows.LOAD_LIBRARY_SEARCH_SYSTEM32)
	if err != nil {
		return nil, err
	}
	return func(name string) uintptr {
		address, _ := windows.GetProcAddress(library, name) // Zero says that it is missing.
		return address
	}, nil
}

func callC(address uintptr, args []uintptr) uintptr {
	result, _, _ := purego.SyscallN(address, args...)
	return result
}

func sigactionAddress() uintptr { return 0 }
