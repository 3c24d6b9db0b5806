//go:build !noopencl && (linux || darwin || windows) && (amd64 || arm64)

package native

import "github.com/ebitengine/purego"

func invoke(address uintptr, words []uintptr) uintptr {
	result, _, _ := purego.SyscallN(address, words...)
	return result
}

func register(function any, address uintptr) { purego.RegisterFunc(function, address) }
