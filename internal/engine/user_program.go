package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/kernels"
)

// UserProgram is a user's OpenCL C, built for one device. One that becomes unreachable is closed.
type UserProgram struct {
	dev     *Device
	program *program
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
	p := &UserProgram{dev: d, kernels: map[string]*userKernel{}}
	if err := p.build(strings.TrimPrefix(source, "\ufeff"), options+" -cl-kernel-arg-info"); err != nil {
		d.drop(p.program)
		return nil, classify(err)
	}
	d.disownWith(p, p.program)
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

func (p *UserProgram) build(source, options string) error {
	d := p.dev
	key := d.cacheKey(kernels.Program{Source: source}, options)
	signatureKey, cacheable := "signatures "+key, !includes.MatchString(source+options)
	var signatures map[string]signature
	if text, ok := d.cache.Get(signatureKey); ok && cacheable && json.Unmarshal(text, &signatures) == nil {
		if handle, ok := d.loadCached(key, options); ok {
			p.program = d.own(handle, "")
			return p.addKernels(slices.Collect(maps.Keys(signatures)), func(k *Kernel) (signature, error) { return signatures[k.name], nil })
		}
	}
	d.Compiles.Add(1)
	handle, err := d.context.Compile(source, options)
	if err != nil {
		return err
	}
	p.program = d.own(handle, "")
	names, err := handle.KernelNames()
	if err == nil && len(names) == 0 {
		err = errors.New("the source has no kernel")
	}
	if err != nil {
		return err
	}
	signatures = map[string]signature{}
	sizes := map[string]int{}
	err = p.addKernels(names, func(k *Kernel) (s signature, err error) {
		s, err = d.signatureOf(k.handle)
		s.Sizes = sizes
		signatures[k.name] = s
		return s, err
	})
	if err == nil {
		d.measure(sizes, p.askSizes(sizes), source, options)
	}
	if text, jsonErr := json.Marshal(signatures); cacheable && cmp.Or(err, jsonErr) == nil {
		d.store(key, handle)
		d.cache.Put(signatureKey, text)
	}
	return err
}

func (p *UserProgram) addKernels(names []string, describe func(*Kernel) (signature, error)) (err error) {
	for _, name := range names {
		k := new(userKernel)
		if k.Kernel, err = p.dev.kernelOf(p.program, name, name); err != nil {
			return err
		}
		if k.signature, err = describe(k.Kernel); err != nil {
			return fmt.Errorf("kernel %s: %w", name, err)
		}
		for _, parameter := range k.Parameters {
			k.types = append(k.types, cTypeOf(parameter))
		}
		p.kernels[name] = k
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

// askSizes finds the sizes of the source's own types where the driver checks them, and returns the types that are left.
func (p *UserProgram) askSizes(sizes map[string]int) (unknown []string) {
	for _, k := range p.kernels {
		for i, parameter := range k.Parameters {
			name := parameter.Type
			if _, asked := sizes[name]; asked || parameter.Space != cl.Private || builtIn.MatchString(name) || isOpaque(name) {
				continue
			}
			if sizes[name] = onlySize(k.handle, i); sizes[name] == 0 {
				unknown = append(unknown, name)
			}
		}
	}
	slices.Sort(unknown)
	return unknown
}

// onlySize returns the size that the driver takes for an argument, if it refuses every other, and otherwise 0.
func onlySize(k *cl.Kernel, index int) (only int) {
	var zeros [cl.MaxArgBytes]byte
	for size := 1; size <= len(zeros); size++ {
		switch err := k.SetArg(index, zeros[:size]); {
		case errors.Is(err, cl.InvalidArgSize):
		case err != nil || only != 0:
			return 0
		default:
			only = size
		}
	}
	return only
}

// measure finds the sizes of types that a source defines, because PoCL takes a value of any size for them, and reads past a
// short one. No query gives a size, so each becomes the work-group of an added kernel. If that fails, the driver's check is all there is.
func (d *Device) measure(sizes map[string]int, types []string, source, options string) {
	if len(types) == 0 {
		return
	}
	probe := func(i int) string { return fmt.Sprint("clnum_size_", i) }
	for i, name := range types {
		source += fmt.Sprintf("\n__kernel __attribute__((reqd_work_group_size(sizeof(%s), 1, 1))) void %s(int unused) {}\n", name, probe(i))
	}
	handle, err := d.context.Compile(source, options)
	if err != nil {
		return
	}
	defer handle.Release()
	for i, name := range types {
		if k, err := handle.NewKernel(probe(i)); err == nil {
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
		p.dev.disown(p.program)
	}
}
