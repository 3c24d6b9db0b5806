package array

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clnum/clnum/kernels"
)

var typeNames = [...]string{
	kernels.Float32: "float", kernels.Float64: "double", kernels.Complex64: "float2", kernels.Complex128: "double2",
	kernels.Int8: "char", kernels.Int16: "short", kernels.Int32: "int", kernels.Int64: "long",
	kernels.Uint8: "uchar", kernels.Uint16: "ushort", kernels.Uint32: "uint", kernels.Uint64: "ulong",
	kernels.Float16: "ushort", kernels.BFloat16: "ushort",
}

// heavySteps is the length past which a GPU's kernel loops over a formula, and does not repeat its text.
const heavySteps = 48

// recipe is all that a kernel's text depends on.
type recipe struct {
	kernel  string
	formula *formula
	combine string // The code of a reduction's or a scan's operator.
	axes    int
	across  bool
	// For each view, and then for dst: '0' or '1' if that is its stride where the kernel steps, and '?' for any.
	strides []byte
}

// key identifies the recipe, and is much quicker to make than the text.
func (r *recipe) key(row int) string {
	key := make([]byte, 0, 512)
	key = append(append(append(key, r.kernel...), r.combine...), 0, byte(row), byte(r.axes), bitOf(r.across))
	key = append(append(key, r.strides...), 0)
	for _, st := range r.formula.steps {
		key = append(append(key, st.code...), 0, byte(st.typ), byte(st.operand))
		for _, from := range st.from {
			key = append(key, byte(from), byte(from>>8))
		}
	}
	return string(key)
}

func (r *recipe) program(choice *kernels.Choice) kernels.Program {
	steps := r.formula.steps
	options := kernels.Params{"AXES": r.axes, "ACROSS": int(bitOf(r.across)), "HEAVY": int(bitOf(len(steps) > heavySteps))}
	options["SCATTERS"] = int(bitOf(r.formula.last().writes))
	double := slices.ContainsFunc(steps, func(st step) bool { return st.typ.IsDouble() })
	return kernels.ArrayProgram(r.kernel, choice.Variant, choice.Params, options, double, r.text())
}

// text returns what kernels/array/lines.cl asks of a formula.
func (r *recipe) text() string {
	var parameters, arguments, body strings.Builder
	f := r.formula
	for i, v := range f.views {
		if v.Buf != nil {
			fmt.Fprintf(&parameters, ", __global %s *a%d", typeNames[v.Buf.Type], i)
			fmt.Fprintf(&arguments, ", a%d", i)
		}
		fmt.Fprintf(&parameters, ", LAYOUT(a%d)", i)
		fmt.Fprintf(&arguments, ", a%d_offset, a%[1]d_strides", i)
	}
	for i, st := range f.steps {
		name := "a" + strconv.Itoa(st.operand)
		words := []string{"$C", "c" + strconv.Itoa(st.operand)}
		for k, from := range st.from {
			words = append(words, "$"+strconv.Itoa(k), "v"+strconv.Itoa(from))
		}
		switch {
		case st.constant != nil:
			fmt.Fprintf(&parameters, ", %s c%d", typeNames[st.typ], st.operand)
			fmt.Fprintf(&arguments, ", c%d", st.operand)
		case st.view != nil:
			place := "PLACE(" + name + ", at) + i * " + r.stride(name, st.operand)
			words = append(words, "$#", place, "$@", "("+name+" + "+place+")")
		}
		fmt.Fprintf(&body, "  const %s v%d = %s;\n", typeNames[st.typ], i, expand(st.code, st.typ, words...))
	}
	result := f.result()
	text := fmt.Sprintf("typedef %s value;\n#define OPERANDS %s\n#define PASS %s\n#define DST_STEP %s\n",
		typeNames[result], &parameters, &arguments, r.stride("dst", len(f.views)))
	const evaluate = "INLINE value evaluate(axes at, long i OPERANDS)"
	function := fmt.Sprintf(" {\n%s  return v%d;\n}\n", &body, len(f.steps)-1)
	if last := f.last(); last.offers {
		text += "typedef " + typeNames[last.in[1].typ] + " element;\n"
		text += "INLINE value offer(axes at, long i, element *offered OPERANDS)" + function
		function = " { element unused; return offer(at, i, &unused PASS); }\n"
	}
	text += evaluate + function
	if r.combine != "" {
		text += "INLINE value combine(value a, value b) { return " + expand(r.combine, result, "$0", "a", "$1", "b") + "; }\n"
	}
	return text
}

func (r *recipe) stride(name string, view int) string {
	if known := r.strides[view]; known != '?' {
		return string(known)
	}
	return name + "_strides.s" + strconv.Itoa(int(bitOf(r.across)))
}

// expand fills in the code of a node of type t.
func expand(code string, t kernels.Type, words ...string) string {
	unsigned := "uint"
	if t.Size() == 8 {
		unsigned = "ulong"
	}
	return strings.NewReplacer(append(words, "$T", typeNames[t], "$U", unsigned)...).Replace(code)
}
