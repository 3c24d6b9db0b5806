package diskcache

import (
	"bytes"
	"crypto/sha256"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func holds(c Cache, key string) bool {
	_, err := os.Stat(c.path(key))
	return err == nil
}

func age(t *testing.T, path string, hours time.Duration) {
	require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-hours*time.Hour)))
}

func TestGetReturnsTheLastPut(t *testing.T) {
	c := Cache{Dir: filepath.Join(t.TempDir(), "not", "made"), Limit: 1000}
	_, ok := c.Get("key")
	require.False(t, ok)
	for _, want := range []string{"first", "second", ""} {
		c.Put("key", []byte(want))
		got, ok := c.Get("key")
		require.True(t, ok)
		require.Equal(t, want, string(got))
	}
}

func TestDamagedEntryIsAMiss(t *testing.T) {
	c := Cache{Dir: t.TempDir(), Limit: 1000}
	data := bytes.Repeat([]byte("data"), 25)
	c.Put("other", data)
	other, err := os.ReadFile(c.path("other"))
	require.NoError(t, err)
	for name, damage := range map[string]func([]byte) []byte{
		"emptied":       func([]byte) []byte { return nil },
		"halved":        func(b []byte) []byte { return b[:len(b)/2] },
		"only the sum":  func(b []byte) []byte { return b[:sha256.Size] },
		"longer":        func(b []byte) []byte { return append(b, 0) },
		"one bit":       func(b []byte) []byte { b[len(b)-1] ^= 1; return b },
		"another key's": func([]byte) []byte { return other },
	} {
		c.Put("key", data)
		_, ok := c.Get("key")
		require.True(t, ok, "putting mends the entry")
		file, err := os.ReadFile(c.path("key"))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(c.path("key"), damage(file), 0o600))
		_, ok = c.Get("key")
		require.False(t, ok, name)
	}
}

func TestLimitEvictsTheLeastRecentlyUsed(t *testing.T) {
	data := make([]byte, 100-sha256.Size)
	c := Cache{Dir: t.TempDir(), Limit: 300}
	for i, key := range []string{"a", "b", "c"} {
		c.Put(key, data)
		age(t, c.path(key), time.Duration(3-i))
	}
	foreign, abandoned := filepath.Join(c.Dir, "notes.bin"), c.path("e")+".123"
	for _, path := range []string{foreign, abandoned} {
		require.NoError(t, os.WriteFile(path, data, 0o600))
		age(t, path, 9)
	}
	c.Get("a")
	c.Put("d", data)
	c.Put("too large", make([]byte, 300))
	for key, want := range map[string]bool{"a": true, "b": false, "c": true, "d": true, "too large": false} {
		require.Equal(t, want, holds(c, key), key)
	}
	require.FileExists(t, foreign)
	require.NoFileExists(t, abandoned)
}

func TestUnusableFolderGivesMisses(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	for _, c := range []Cache{{}, {Dir: file, Limit: 1000}, {Dir: filepath.Join(file, "below"), Limit: 1000}} {
		c.Put("key", []byte("data"))
		_, ok := c.Get("key")
		require.False(t, ok)
	}
}

func TestReadOnlyFolderStillServes(t *testing.T) {
	c := Cache{Dir: t.TempDir(), Limit: 1000}
	c.Put("old", []byte("data"))
	require.NoError(t, os.Chmod(c.Dir, 0o500))
	t.Cleanup(func() { require.NoError(t, os.Chmod(c.Dir, 0o700)) })
	c.Put("new", []byte("data"))
	got, _ := c.Get("old")
	require.Equal(t, "data", string(got))
	if os.Geteuid() > 0 { // Root, and Windows, write there all the same.
		require.False(t, holds(c, "new"))
	}
}

func TestFailedWriteLeavesNoFile(t *testing.T) {
	c := Cache{Dir: t.TempDir(), Limit: 1000}
	require.NoError(t, os.MkdirAll(filepath.Join(c.path("key"), "in the way"), 0o700))
	c.Put("key", []byte("data"))
	files, err := filepath.Glob(c.path("key") + ".*")
	require.NoError(t, err)
	require.Empty(t, files)
}

func TestConcurrentWritersNeverMix(t *testing.T) {
	const size = 50_000
	c := Cache{Dir: t.TempDir(), Limit: 100 * size}
	var group sync.WaitGroup
	for g := range byte(8) {
		group.Go(func() {
			for range 20 {
				c.Put("key", bytes.Repeat([]byte{g}, size))
				if got, ok := c.Get("key"); ok {
					assert.Equal(t, size, bytes.Count(got, got[:1]))
				}
			}
		})
	}
	group.Wait()
	_, ok := c.Get("key")
	require.True(t, ok)
}
