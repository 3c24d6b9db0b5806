package diskcache

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// Whatever happens to an entry's file, a reader gets what was put, or nothing.
func FuzzDamagedEntry(f *testing.F) {
	f.Add([]byte("binary"), uint(0), []byte{}, true)
	f.Add([]byte("binary"), uint(33), []byte{0}, false)
	f.Add([]byte{}, uint(32), []byte("more"), false)
	c := Cache{Dir: f.TempDir(), Limit: 1 << 30}
	f.Fuzz(func(t *testing.T, data []byte, at uint, damage []byte, cut bool) {
		c.Put("key", data)
		file, err := os.ReadFile(c.path("key"))
		require.NoError(t, err)
		at %= uint(len(file) + 1)
		rest := file[min(int(at)+len(damage), len(file)):]
		if cut {
			rest = nil
		}
		damaged := slices.Concat(file[:at], damage, rest)
		require.NoError(t, os.WriteFile(c.path("key"), damaged, 0o600))
		got, ok := c.Get("key")
		require.Equal(t, bytes.Equal(file, damaged), ok)
		require.True(t, !ok || bytes.Equal(data, got))
	})
}
