package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/clnum/clnum/internal/cl"
)

// Launch queues a kernel of p on the given work-items. With no group, the kernel's source or else the driver chooses it.
func (p *UserProgram) Launch(s *Stream, name string, items, group []int, args []UserArg) error {
	if p == nil || p.dev == nil {
		return errors.New("the program is nil")
	}
	defer runtime.KeepAlive(p)
	p.program.life.RLock()
	defer p.program.life.RUnlock()
	k := p.kernels[name]
	switch err := s.Check(); {
	case err != nil:
		return err
	case p.program.disowned:
		return fmt.Errorf("the program: %w", ErrClosed)
	case s.dev != p.dev:
		return fmt.Errorf("the program belongs to another device (%s), not to the stream's (%s)", p.dev.Name, s.dev.Name)
	case k == nil:
		return fmt.Errorf("the program has no kernel %q, only %s", name, strings.Join(slices.Sorted(maps.Keys(p.kernels)), ", "))
	}
	r, err := k.rangeOf(items, group)
	if err == nil {
		err = k.check(s, args)
	}
	if err != nil {
		return fmt.Errorf("kernel %s: %w", name, err)
	}
	if slices.Contains(items, 0) {
		return nil
	}
	return k.run(s, r, args)
}

func (k *userKernel) rangeOf(items, group []int) (r cl.Range, err error) {
	refuse := func(format string, args ...any) (cl.Range, error) {
		return r, fmt.Errorf("%w: work-items %v in groups of %v: %s", ErrShape, items, group, fmt.Sprintf(format, args...))
	}
	if r.Axes = len(items); r.Axes < 1 || r.Axes > len(r.Items) || slices.Min(items) < 0 {
		return r, fmt.Errorf("%w: work-items %v need one to three axes, none of them negative", ErrShape, items)
	}
	total := 1.0
	for _, extent := range items {
		total *= float64(extent)
	}
	if total >= math.MaxInt64 { // PoCL's count wraps, and it runs too few.
		return r, fmt.Errorf("%w: work-items %v are too many to count", ErrShape, items)
	}
	fixed := k.FixedGroup[0] > 0
	if group == nil && fixed {
		group = k.FixedGroup[:r.Axes]
	}
	copy(r.Items[:], items)
	if group == nil {
		return r, nil
	}
	if len(group) != len(items) {
		return refuse("they differ in their number of axes")
	}
	r.Group = [3]int{1, 1, 1}
	copy(r.Group[:], group)
	size := 1.0
	for axis, extent := range group {
		if size *= float64(extent); extent < 1 || items[axis]%extent != 0 {
			return refuse("the groups must divide each axis")
		}
	}
	switch {
	case fixed && r.Group != k.FixedGroup:
		return refuse("the source demands groups of %v", k.FixedGroup)
	case size > float64(k.MaxGroup):
		return refuse("a group can have at most %d", k.MaxGroup)
	}
	return r, nil
}

func (k *userKernel) check(s *Stream, args []UserArg) error {
	if len(args) != len(k.Parameters) {
		var names []string
		for _, p := range k.Parameters {
			names = append(names, p.Name)
		}
		return fmt.Errorf("it takes %d arguments (%s), not %d", len(names), strings.Join(names, ", "), len(args))
	}
	local := float64(k.LocalMemory)
	for i, p := range k.Parameters {
		arg := &args[i]
		err := arg.suits(p, k.types[i], k.Sizes[p.Type])
		if err == nil && arg.Space == cl.Global {
			if err := s.Check(Operand{p.Name, &arg.View}); err != nil {
				return err
			}
			if writes(p) {
				if err := CheckOutput(p.Name, &arg.View); err != nil {
					return err
				}
			}
			err = cmp.Or(k.checkAliases(args, i), s.dev.checkConstant(p, &arg.View))
		}
		if err != nil {
			return Named(p.Name, err)
		}
		if arg.Space == cl.Local {
			local += float64(arg.Len) * float64(arg.Type.Size())
		}
	}
	if local > float64(s.dev.LocalMemory) {
		return fmt.Errorf("it needs %.0f bytes of local memory, and the limit is %d", local, s.dev.LocalMemory)
	}
	return nil
}

// checkConstant holds a pointer to constant memory to the device's limit, which is 64 KiB on many GPUs. A driver goes by the
// whole buffer, and may report the excess only after the launch, as a lack of resources.
func (d *Device) checkConstant(p cl.Parameter, v *View) error {
	n := v.Len()
	if v.direct() {
		n = v.Buf.Len
	}
	if p.Space == cl.Constant && int64(n) > d.CL.MaxConstant/int64(v.Buf.Type.Size()) {
		return fmt.Errorf("its buffer has %d elements, and constant memory holds %d bytes; use __global const, or Clone a small view", n, d.CL.MaxConstant)
	}
	return nil
}

func writes(p cl.Parameter) bool { return p.Space == cl.Global && !p.Const }

// direct reports whether a kernel's pointer can be the view's buffer. Any other view goes through a copy.
func (v *View) direct() bool { return v.Offset == 0 && v.Contiguous() && !v.Conj }

func identical(v, w *View) bool { return Same(v, w) && v.Conj == w.Conj }

// checkAliases refuses an array whose copy would hide that it overlaps an earlier one.
func (k *userKernel) checkAliases(args []UserArg, i int) error {
	v := &args[i].View
	for j := range i {
		w := &args[j].View
		if args[j].Space != cl.Global || !writes(k.Parameters[i]) && !writes(k.Parameters[j]) {
			continue
		}
		if Overlap(v, w) && !identical(v, w) && (!v.direct() || !w.direct()) {
			return fmt.Errorf("it shares elements with %s without being the same view, and one of them is written", k.Parameters[j].Name)
		}
	}
	return nil
}

// run launches a kernel whose arguments have been checked.
func (k *userKernel) run(s *Stream, r cl.Range, args []UserArg) error {
	var views []View
	for _, arg := range args {
		if arg.Space == cl.Global && !slices.ContainsFunc(views, func(v View) bool { return identical(&v, &arg.View) }) {
			views = append(views, arg.View)
		}
	}
	defer s.Begin("kernel", k.name, views...)()
	passed, written := slices.Clone(views), make([]bool, len(views))
	for i, v := range views {
		if v.direct() {
			continue
		}
		var err error
		if passed[i], err = s.Clone(v); err != nil {
			return err
		}
		defer passed[i].Buf.Close()
	}
	raw := make([]Arg, len(args))
	for i, arg := range args {
		switch arg.Space {
		case cl.Private:
			raw[i] = arg.Value
		case cl.Local:
			raw[i].size = -arg.Len * arg.Type.Size()
		default:
			which := slices.IndexFunc(views, func(v View) bool { return identical(&v, &arg.View) })
			raw[i] = In(passed[which].Buf)
			raw[i].write = writes(k.Parameters[i])
			written[which] = written[which] || raw[i].write
		}
	}
	if err := s.launch(k.Kernel, r, raw); err != nil {
		return err
	}
	for i, v := range views {
		if written[i] && !v.direct() {
			if err := s.Copy(v, passed[i]); err != nil {
				return err
			}
		}
	}
	return s.Submit(k.name)
}
