//go:build !noopencl && (amd64 || arm64)

package native

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/windows"
)

// folders returns the system's own search, as "", and then the absolute entries of PATH. Neither has the current folder.
func folders() []string {
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
	return append([]string{""}, path...)
}

func open(path string) (uintptr, error) {
	search := uintptr(windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	if filepath.IsAbs(path) {
		search |= windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR
	}
	library, err := windows.LoadLibraryEx(path, 0, search)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", path, err)
	}
	return uintptr(library), nil
}

func lookup(library uintptr, name string) uintptr {
	address, _ := windows.GetProcAddress(windows.Handle(library), name) // Zero says that it is missing.
	return address
}
