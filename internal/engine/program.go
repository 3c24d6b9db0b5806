package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/diskcache"
	"github.com/clnum/clnum/kernels"
)

const (
	// Some runtimes print warnings on the program's standard error, hence -w.
	buildOptions = "-cl-std=CL1.2 -w"
	cacheLimit   = 256 << 20
)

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

// Kernel is a kernel that is ready to launch on one device.
type Kernel struct {
	// MaxGroup is the largest work-group that this kernel runs in. A kernel that
	// uses many registers may allow less than its device.
	MaxGroup int

	name, source string
	handle       *cl.Kernel
	set          []argument // What the driver already holds, so that a launch sets only what changed.
}

// Kernel returns the named kernel of p, which is built at first need. It hashes
// the source, so a caller keeps the result in a [Memo] or a plan.
func (d *Device) Kernel(p kernels.Program, name string) (*Kernel, error) {
	type key struct {
		program kernels.Program
		name    string
	}
	type programKey kernels.Program
	return Memo(d, key{p, name}, func() (*Kernel, error) {
		if err := d.enter(); err != nil {
			return nil, err
		}
		defer d.leave()
		program, err := Memo(d, programKey(p), func() (cl.Program, error) { return d.build(p) })
		if err != nil {
			return nil, fmt.Errorf("building %s for %s: %w", p.Name, d.Name, err)
		}
		return d.newKernel(program, p, name)
	})
}

func (d *Device) newKernel(program cl.Program, p kernels.Program, name string) (*Kernel, error) {
	k, err := d.kernelOf(program, p.Name+"."+name, name)
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	k.source, d.kernels = p.Source, append(d.kernels, k)
	return k, nil
}

// Launched reports whether a kernel of this name has been launched from a program that holds this file of package kernels.
func (d *Device) Launched(file, name string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.ContainsFunc(d.kernels, func(k *Kernel) bool {
		return k.set != nil && strings.HasSuffix(k.name, "."+name) && strings.Contains(k.source, strconv.Quote(file))
	})
}

// kernelOf returns a kernel that the caller releases.
func (d *Device) kernelOf(program cl.Program, label, name string) (*Kernel, error) {
	handle, err := program.NewKernel(name)
	if err != nil {
		return nil, fmt.Errorf("kernel %s: %w", label, classify(err))
	}
	limit := d.MaxGroup
	// NVIDIA's driver answers 256 for every kernel, and runs larger groups.
	if d.CL.Capability == 0 {
		if limit, err = handle.MaxGroup(d.CL); err != nil {
			handle.Release()
			return nil, fmt.Errorf("kernel %s: %w", label, err)
		}
	}
	return &Kernel{MaxGroup: min(limit, d.MaxGroup), name: label, handle: handle}, nil
}

func (d *Device) cacheKey(p kernels.Program, options string) string {
	return fmt.Sprintf("%q %q %q %q %+v\n%s", d.CL.PlatformVersion, d.CL.Name, d.CL.Driver, options, p.PTX, p.Source)
}

func (d *Device) build(p kernels.Program) (cl.Program, error) {
	key := d.cacheKey(p, buildOptions)
	program, ok := d.loadCached(key, buildOptions)
	if !ok {
		var err error
		if program, err = d.compile(p, key); err != nil {
			return 0, classify(err)
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.programs = append(d.programs, program)
	return program, nil
}

func (d *Device) loadCached(key, options string) (cl.Program, bool) {
	binary, ok := d.cache.Get(key)
	if !ok {
		return 0, false
	}
	program, err := d.context.Load(binary, options)
	if err != nil {
		return 0, false // A binary that the driver no longer takes is replaced.
	}
	d.CacheHits.Add(1)
	return program, true
}

func (d *Device) store(key string, program cl.Program) {
	if d.cache.Enabled() {
		if binary, err := program.Binary(d.CL); err == nil {
			d.cache.Put(key, binary)
		}
	}
}

func (d *Device) compile(p kernels.Program, key string) (cl.Program, error) {
	d.Compiles.Add(1)
	program, err := d.context.Compile(p.Source, buildOptions)
	if err != nil {
		return 0, err
	}
	if p.PTX == (kernels.PTXEdit{}) {
		d.store(key, program)
		return program, nil
	}
	defer program.Release()
	ptx, err := program.Binary(d.CL)
	if err != nil {
		return 0, err
	}
	if ptx, err = p.PTX.Apply(ptx); err != nil {
		return 0, err
	}
	edited, err := d.context.Load(ptx, buildOptions)
	if err == nil {
		d.cache.Put(key, ptx)
	}
	return edited, err
}
