//go:build !noopencl && (linux || darwin) && (amd64 || arm64)

package native

import (
	"runtime"

	"github.com/ebitengine/purego"
)

// folders returns the loader's own search, as "", and then where installers put what it does not find.
func folders() []string {
	if runtime.GOOS == "darwin" {
		return []string{"", "/opt/homebrew/lib", "/opt/homebrew/opt/openblas/lib", "/usr/local/lib", "/usr/local/opt/openblas/lib"}
	}
	return []string{"", "/usr/local/cuda/lib64"}
}

func open(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func lookup(library uintptr, name string) uintptr {
	address, _ := purego.Dlsym(library, name) // Zero says that it is missing.
	return address
}
