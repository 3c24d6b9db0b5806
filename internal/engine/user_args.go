package engine

import (
	"errors"
	"fmt"
	"regexp"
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

// Values passes consecutive elements, of which those past [cl.MaxArgBytes] are dropped.
func Values[T kernels.Element](values []T) (arg Arg) {
	arg.size = copy(arg.bytes[:], Bytes(values))
	return arg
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
