// Package diskcache keeps blobs in a folder that several processes may share.
//
// An entry is one file: the SHA-256 of its key and data, then the data. Files
// appear whole, by renaming, and one that fails its checksum is a miss. The
// cache only saves time, so a folder that is missing, full or read-only gives
// misses and no errors.
package diskcache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

// Cache is a folder and the most bytes that its entries may take. The zero
// Cache keeps nothing.
type Cache struct {
	Dir   string
	Limit int64
}

// ownFile matches entries, and the temporary files of writers that died.
// Nothing else in the folder is ever removed.
var ownFile = regexp.MustCompile(`^[0-9a-f]{64}\.bin(\.[0-9]+)?$`)

func (c Cache) path(key string) string {
	sum := sha256.Sum256([]byte(key))
	return filepath.Join(c.Dir, hex.EncodeToString(sum[:])+".bin")
}

func checksum(key string, data []byte) []byte {
	h := sha256.New()
	h.Write([]byte(key))
	h.Write(data)
	return h.Sum(nil)
}

// Enabled reports whether the cache has a folder.
func (c Cache) Enabled() bool { return c.Dir != "" }

// Get returns the data last put under key, if it is still there and whole.
func (c Cache) Get(key string) ([]byte, bool) {
	if !c.Enabled() {
		return nil, false
	}
	path := c.path(key)
	file, err := os.ReadFile(path)
	if err != nil || len(file) < sha256.Size {
		return nil, false
	}
	sum, data := file[:sha256.Size], file[sha256.Size:]
	if !bytes.Equal(sum, checksum(key, data)) {
		return nil, false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // The time orders eviction.
	return data, true
}

// Put stores data under key, then removes the least recently used entries past the limit.
func (c Cache) Put(key string, data []byte) {
	if !c.Enabled() || int64(sha256.Size+len(data)) > c.Limit || os.MkdirAll(c.Dir, 0o700) != nil {
		return
	}
	path := c.path(key)
	file, err := os.CreateTemp(c.Dir, filepath.Base(path)+".*")
	if err != nil {
		return
	}
	_, err = file.Write(append(checksum(key, data), data...))
	if errors.Join(err, file.Close()) != nil || os.Rename(file.Name(), path) != nil {
		_ = os.Remove(file.Name())
	}
	c.evict()
}

func (c Cache) evict() {
	entries, _ := os.ReadDir(c.Dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && ownFile.MatchString(entry.Name()) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, file := range files {
		if total += file.Size(); total > c.Limit {
			_ = os.Remove(filepath.Join(c.Dir, file.Name()))
		}
	}
}
