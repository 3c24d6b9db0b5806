//go:build noopencl || !((linux || darwin || windows) && (amd64 || arm64))

package native

func folders() []string { return []string{""} }

func open(string) (uintptr, error) {
	return 0, ErrHostOnly
}

func lookup(uintptr, string) uintptr { return 0 }

func invoke(uintptr, []uintptr) uintptr { panic("native: call without a library") }

func register(any, uintptr) { panic("native: call without a library") }
