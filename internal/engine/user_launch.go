package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/kernels"
)

// UserArg is an argument of a user's kernel: an array, a value, or room in local memory.
type UserArg struct {
	Space cl.Space // Global for an array, Private for a value.
	Type  kernels.Type
	View  View
	Value Arg
	Len   int // The elements of a value, or of local memory.
}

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

// builtIn matches the types of OpenCL C that can be checked: a scalar, with the length of a vector of it.
var builtIn = regexp.MustCompile(`^(u|unsigned )?(char|short|int|long|half|float|double)(2|3|4|8|16)?$`)

// cType is the built-in type that a parameter has or points to. It is zero for any other type.
type cType struct {
	scalar string
	lanes  int
}

func cTypeOf(p cl.Parameter) cType {
	parts := builtIn.FindStringSubmatch(strings.TrimSuffix(p.Type, "*"))
	if parts == nil {
		return cType{}
	}
	t := cType{parts[1][:min(len(parts[1]), 1)] + parts[2], 1}
	_, _ = fmt.Sscan(parts[3], &t.lanes) // A scalar has no number.
	return t
}

var argKinds = map[cl.Space]string{cl.Global: "an array", cl.Local: "local memory", cl.Private: "a value"}

func isOpaque(name string) bool { return name == "sampler_t" || name == "queue_t" }

// cTypes are the names of the types that can stand for each element type, or for its parts.
var cTypes = map[kernels.Type][]string{
	kernels.Float32: {"float"}, kernels.Float64: {"double"}, kernels.Complex64: {"float"}, kernels.Complex128: {"double"},
	kernels.Int8: {"char"}, kernels.Int16: {"short"}, kernels.Int32: {"int"}, kernels.Int64: {"long"},
	kernels.Uint8: {"uchar"}, kernels.Uint16: {"ushort"}, kernels.Uint32: {"uint"}, kernels.Uint64: {"ulong"},
	kernels.Float16: {"half", "ushort"}, kernels.BFloat16: {"ushort"},
}

// suits returns an error unless a can be passed for p. Of a type that the source defines, only the size of a value is
// checked, unless that is 0.
func (a *UserArg) suits(p cl.Parameter, t cType, size int) error {
	name, pointer := strings.CutSuffix(p.Type, "*")
	wanted := p.Space
	switch {
	case wanted == cl.Constant:
		wanted = cl.Global
	case wanted != cl.Private && !pointer || isOpaque(name):
		return fmt.Errorf("a parameter of type %s cannot be passed", p.Type)
	}
	switch {
	case a.Space == 0:
		return errors.New("the argument is nil")
	case a.Space != wanted:
		return fmt.Errorf("it is %s, and the kernel takes %s (%s)", argKinds[a.Space], argKinds[wanted], p.Type)
	case a.Space == cl.Local && a.Len < 1:
		return fmt.Errorf("%d is no length for local memory", a.Len)
	case a.Space == cl.Private && (a.Len < 1 || a.Len*a.Type.Size() > cl.MaxArgBytes):
		return fmt.Errorf("a value must have from 1 to %d bytes", cl.MaxArgBytes)
	case a.Space == cl.Private && size != 0 && a.Len*a.Type.Size() != size:
		return fmt.Errorf("it has %d bytes, and the kernel takes %s, which has %d", a.Len*a.Type.Size(), p.Type, size)
	case t == cType{}:
		return nil
	}
	given := a.Len
	if a.Type.IsComplex() {
		given *= 2
	}
	switch {
	case !slices.Contains(cTypes[a.Type], t.scalar):
		return fmt.Errorf("it is %v, and the kernel takes %s", a.Type, p.Type)
	case a.Space == cl.Private && given != t.lanes:
		return fmt.Errorf("it has %d numbers, and the kernel takes %s", given, p.Type)
	}
	if t.lanes == 3 && a.Space == cl.Private { // A vector of three has the size of one of four.
		a.Value.size += a.Type.Size()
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

// Values passes consecutive elements, of which those past [cl.MaxArgBytes] are dropped.
func Values[T kernels.Element](values []T) (arg Arg) {
	arg.size = copy(arg.bytes[:], Bytes(values))
	return arg
}
