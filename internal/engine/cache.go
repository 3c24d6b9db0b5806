package engine

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/diskcache"
	"github.com/clnum/clnum/kernels"
)

const cacheLimit = 256 << 20

// cacheFolder returns the folder for compiled programs and tuning results, or "" if there is none.
func cacheFolder() string {
	switch dir := os.Getenv("CLNUM_CACHE"); dir {
	case "off":
		return ""
	case "":
		base, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		return filepath.Join(base, "clnum")
	default:
		return dir
	}
}

func programCache() diskcache.Cache {
	dir := cacheFolder()
	if dir == "" {
		return diskcache.Cache{}
	}
	return diskcache.Cache{Dir: filepath.Join(dir, "programs"), Limit: cacheLimit}
}

func (d *Device) cacheKey(p kernels.Program, options string) string {
	return fmt.Sprintf("%q %q %q %q %+v\n%s", d.CL.PlatformVersion, d.CL.Name, d.CL.Driver, options, p.PTX, p.Source)
}

func (d *Device) loadCached(key, options string) (cl.Program, bool) {
	binary, ok := d.cache.Get(key)
	if !ok {
		return 0, false
	}
	handle, err := d.context.Load(binary, options)
	if err != nil {
		return 0, false // A binary that the driver no longer takes is replaced.
	}
	d.CacheHits.Add(1)
	return handle, true
}

func (d *Device) store(key string, handle cl.Program) {
	if d.cache.Enabled() {
		if binary, err := handle.Binary(d.CL); err == nil {
			d.cache.Put(key, binary)
		}
	}
}
