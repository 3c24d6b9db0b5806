//go:build noopencl || !((linux || darwin || windows) && (amd64 || arm64))

package cl

import "errors"

func openLoader() (symbol func(string) uintptr, err error) {
	return nil, errors.New("this build is host-only (the noopencl tag, or a system other than Linux, macOS or Windows on amd64 or arm64)")
}

// callC is out of reach, since there is no device to call it on.
func callC(uintptr, []uintptr) uintptr {
	status := PlatformNotFound
	return uintptr(status)
}

func sigactionAddress() uintptr { return 0 }
