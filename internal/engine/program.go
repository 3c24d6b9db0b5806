package engine

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/kernels"
)

// Some runtimes print warnings on the program's standard error, hence -w.
const buildOptions = "-cl-std=CL1.2 -w"

// program is a built program and the kernels made from it. They are released when it is disowned, or the device closes.
// Nothing in it leads back to a [Kernel] or a [UserProgram], so it can be the argument of their cleanups.
type program struct {
	handle  cl.Program
	source  string                // See [Device.Launched].
	kernels map[string]*cl.Kernel // Guarded by the device's lock.

	life     sync.RWMutex // Held for reading during a launch, if a user may close the program.
	disowned bool
}

func (c *core) own(handle cl.Program, source string) *program {
	p := &program{handle: handle, source: source, kernels: map[string]*cl.Kernel{}}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.programs[p] = struct{}{}
	return p
}

// disownWith disowns p once its holder is unreachable.
func (c *core) disownWith[T any](holder *T, p *program) {
	runtime.AddCleanup(holder, func(p *program) { go c.disown(p) }, p) // Releasing may wait for a kernel.
}

// disown releases p. Work that is already queued still completes.
func (c *core) disown(p *program) {
	p.life.Lock()
	defer p.life.Unlock()
	p.disowned = true
	c.life.RLock()
	defer c.life.RUnlock()
	c.drop(p)
}

// drop is disown for a caller that keeps the device from closing, and has shown p to no one.
func (c *core) drop(p *program) {
	c.mu.Lock()
	_, owned := c.programs[p]
	delete(c.programs, p)
	c.mu.Unlock()
	if owned {
		p.release()
	}
}

func (p *program) release() {
	for _, k := range p.kernels {
		k.Release()
	}
	p.handle.Release()
}

// Kernel is a kernel that is ready to launch on one device.
type Kernel struct {
	// MaxGroup is the largest work-group that this kernel runs in. A kernel that
	// uses many registers may allow less than its device.
	MaxGroup int

	name   string
	handle *cl.Kernel
	set    []argument // What the driver already holds, so that a launch sets only what changed.
}

// Kernel returns the named kernel of p, which is built at first need and lasts as long as d. It hashes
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
		built, err := Memo(d, programKey(p), func() (*program, error) { return d.build(p) })
		if err != nil {
			return nil, err
		}
		return d.kernelOf(built, p.Name+"."+name, name)
	})
}

// NewKernel is [Device.Kernel] for programs that are made from users' input, of which there may be no end. Each call
// builds p, and the garbage collector releases it with the kernel, so a caller keeps the result in [Recent].
func (d *Device) NewKernel(p kernels.Program, name string) (*Kernel, error) {
	if err := d.enter(); err != nil {
		return nil, err
	}
	defer d.leave()
	built, err := d.build(p)
	if err != nil {
		return nil, err
	}
	k, err := d.kernelOf(built, p.Name+"."+name, name)
	if err != nil {
		d.drop(built)
		return nil, err
	}
	d.disownWith(k, built)
	return k, nil
}

// Launched reports whether a kernel of this name has been launched from a program that holds this file of package kernels.
func (d *Device) Launched(file, name string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	for p := range d.programs {
		if k := p.kernels[name]; k != nil && k.Launched() && strings.Contains(p.source, strconv.Quote(file)) {
			return true
		}
	}
	return false
}

// kernelOf makes a kernel that p does not have yet. The label is its name in errors and profiles.
func (d *Device) kernelOf(p *program, label, name string) (*Kernel, error) {
	handle, err := p.handle.NewKernel(name)
	if err != nil {
		return nil, fmt.Errorf("kernel %s: %w", label, classify(err))
	}
	limit := d.MaxGroup
	// NVIDIA's driver answers 256 for every kernel, and runs larger groups.
	if d.CL.Capability == 0 {
		if limit, err = handle.MaxGroup(d.CL); err != nil {
			handle.Release()
			return nil, fmt.Errorf("kernel %s: %w", label, classify(err))
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	p.kernels[name] = handle
	return &Kernel{MaxGroup: min(limit, d.MaxGroup), name: label, handle: handle}, nil
}

func (d *Device) build(p kernels.Program) (*program, error) {
	key := d.cacheKey(p, buildOptions)
	handle, ok := d.loadCached(key, buildOptions)
	if !ok {
		var err error
		if handle, err = d.compile(p, key); err != nil {
			return nil, fmt.Errorf("building %s for %s: %w", p.Name, d.Name, classify(err))
		}
	}
	return d.own(handle, p.Source), nil
}

func (d *Device) compile(p kernels.Program, key string) (cl.Program, error) {
	d.Compiles.Add(1)
	handle, err := d.context.Compile(p.Source, buildOptions)
	if err != nil {
		return 0, err
	}
	if p.PTX == (kernels.PTXEdit{}) {
		d.store(key, handle)
		return handle, nil
	}
	defer handle.Release()
	ptx, err := handle.Binary(d.CL)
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
