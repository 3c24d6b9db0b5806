//go:build noopencl || !((linux || darwin || windows) && (amd64 || arm64))

package native

import "errors"

func folders() []string { return []string{""} }

func open(string) (uintptr, error) {
	return 0, errors.New("this build is host-only, and loads no libraries")
}

func lookup(uintptr, string) uintptr { return 0 }

func invoke(uintptr, []uintptr) uintptr { panic("native: call without a library") }

func register(any, uintptr) { panic("native: call without a library") }
