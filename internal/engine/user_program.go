package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/kernels"
)

// UserProgram is a user's OpenCL C, built for one device. One that becomes unreachable is closed.
type UserProgram struct {
	dev     *Device
	objects *userObjects
}

// userObjects is what closing a [UserProgram] releases.
type userObjects struct {
	life    sync.RWMutex // Held for reading during a launch.
	closed  bool
	program cl.Program
	kernels map[string]*userKernel
}

type userKernel struct {
	*Kernel
	signature
	types []cType // Of the parameters.
}

// signature is what a driver tells of a kernel. Some of it is lost in a binary, so the cache keeps it too.
type signature struct {
	Parameters  []cl.Parameter
	FixedGroup  [3]int
	LocalMemory int
	Sizes       map[string]int // The bytes of the source's own types that the program's kernels take as values, where known.
}

// includes matches source or options that bring in another file, whose changes the cache could not see.
var includes = regexp.MustCompile(`#\s*(include|import|embed)|-include|-imacros`)

// Compile builds a user's source, with further options for the compiler.
func (d *Device) Compile(source string, extra []string) (*UserProgram, error) {
	if err := d.needOpenCL(); err != nil {
		return nil, err
	}
	options := joinOptions(extra)
	if strings.Contains(source+options, "\x00") {
		return nil, errors.New("the text has a zero byte; it must be UTF-8, and not UTF-16 or a binary")
	}
	if !strings.Contains(options, "-cl-std=") {
		options += " -cl-std=CL1.2"
	}
	if !strings.Contains(options, "-Werror") {
		options += " -w" // As for the library's own programs.
	}
	if err := d.enter(); err != nil {
		return nil, err
	}
	defer d.leave()
	objects := &userObjects{kernels: map[string]*userKernel{}}
	if err := d.buildUsers(objects, strings.TrimPrefix(source, "\ufeff"), options+" -cl-kernel-arg-info"); err != nil {
		objects.release()
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.owned[objects] = struct{}{}
	p, c := &UserProgram{d, objects}, d.core
	runtime.AddCleanup(p, func(o *userObjects) { go c.disown(o) }, objects) // Releasing may wait for a kernel.
	return p, nil
}

// joinOptions quotes a folder after "-I" that has a space in its path, since the driver splits the options at spaces.
func joinOptions(options []string) string {
	options = slices.Clone(options)
	for i := 1; i < len(options); i++ {
		if folder := options[i]; options[i-1] == "-I" && strings.Contains(folder, " ") && !strings.Contains(folder, `"`) {
			options[i] = `"` + folder + `"`
		}
	}
	return strings.Join(options, " ")
}

func (d *Device) buildUsers(o *userObjects, source, options string) (err error) {
	key := d.cacheKey(kernels.Program{Source: source}, options)
	signatureKey, cacheable := "signatures "+key, !includes.MatchString(source+options)
	var signatures map[string]signature
	if text, ok := d.cache.Get(signatureKey); ok && cacheable && json.Unmarshal(text, &signatures) == nil {
		if o.program, ok = d.loadCached(key, options); ok {
			return d.addKernels(o, slices.Collect(maps.Keys(signatures)), func(k *Kernel) (signature, error) { return signatures[k.name], nil })
		}
	}
	d.Compiles.Add(1)
	if o.program, err = d.context.Compile(source, options); err != nil {
		return err
	}
	names, err := o.program.KernelNames()
	if err == nil && len(names) == 0 {
		err = errors.New("the source has no kernel")
	}
	if err != nil {
		return err
	}
	signatures = map[string]signature{}
	sizes := map[string]int{}
	err = d.addKernels(o, names, func(k *Kernel) (s signature, err error) {
		s, err = d.signatureOf(k.handle)
		s.Sizes = sizes
		signatures[k.name] = s
		return s, err
	})
	if err == nil {
		d.measure(sizes, ownValueTypes(signatures), source, options)
	}
	if text, jsonErr := json.Marshal(signatures); cacheable && cmp.Or(err, jsonErr) == nil {
		d.store(key, o.program)
		d.cache.Put(signatureKey, text)
	}
	return err
}

func (d *Device) addKernels(o *userObjects, names []string, describe func(*Kernel) (signature, error)) error {
	for _, name := range names {
		k, err := d.kernelOf(o.program, name, name)
		if err != nil {
			return err
		}
		o.kernels[name] = &userKernel{Kernel: k}
		if o.kernels[name].signature, err = describe(k); err != nil {
			return fmt.Errorf("kernel %s: %w", name, err)
		}
		for _, p := range o.kernels[name].Parameters {
			o.kernels[name].types = append(o.kernels[name].types, cTypeOf(p))
		}
	}
	return nil
}

func (d *Device) signatureOf(k *cl.Kernel) (s signature, err error) {
	var errs [3]error
	s.Parameters, errs[0] = k.Parameters()
	s.FixedGroup, errs[1] = k.FixedGroup(d.CL)
	s.LocalMemory, errs[2] = k.LocalMemory(d.CL)
	return s, cmp.Or(errs[:]...)
}

func ownValueTypes(signatures map[string]signature) []string {
	var types []string
	for _, s := range signatures {
		for _, p := range s.Parameters {
			if p.Space == cl.Private && !builtIn.MatchString(p.Type) && !isOpaque(p.Type) {
				types = append(types, p.Type)
			}
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}

// measure finds the sizes of types that a source defines, because PoCL takes a value of any size for them, and reads past a
// short one. No query gives a size, so each becomes the work-group of an added kernel. If that fails, the driver's check is all there is.
func (d *Device) measure(sizes map[string]int, types []string, source, options string) {
	if len(types) == 0 {
		return
	}
	probe := func(i int) string { return fmt.Sprint("clnum_size_", i) }
	for i, name := range types {
		source += fmt.Sprintf("\n__kernel __attribute__((reqd_work_group_size(sizeof(%s), 1, 1))) void %s(void) {}\n", name, probe(i))
	}
	program, err := d.context.Compile(source, options)
	if err != nil {
		return
	}
	defer program.Release()
	for i, name := range types {
		if k, err := program.NewKernel(probe(i)); err == nil {
			if group, err := k.FixedGroup(d.CL); err == nil {
				sizes[name] = group[0]
			}
			k.Release()
		}
	}
}

// Close releases p. Work that is already queued still completes.
func (p *UserProgram) Close() {
	if p != nil && p.dev != nil {
		p.dev.disown(p.objects)
	}
}

func (c *core) disown(o *userObjects) {
	o.life.Lock()
	defer o.life.Unlock()
	o.closed = true
	c.life.RLock()
	defer c.life.RUnlock()
	c.mu.Lock()
	_, owned := c.owned[o]
	delete(c.owned, o)
	c.mu.Unlock()
	if owned {
		o.release()
	}
}

func (o *userObjects) release() {
	for _, k := range o.kernels {
		k.handle.Release()
	}
	o.program.Release()
}
