package peer

import (
	"encoding/binary"
	"slices"
	"strings"

	"gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/kernels"
)

// BLAS is a call with the arguments of the reference BLAS, so its matrices are column-major. The extensions geam,
// dgmm, trttp and tpttr have cuBLAS's arguments, and omatcopy has CLBlast's.
type BLAS struct {
	Type  kernels.Type // Of the inputs.
	Name  string       // Such as "dznrm2".
	Stem  string       // The name without its type, such as "nrm2".
	Args  []Arg
	Batch int // How many times it is done, on arrays that lie [Array.Stride] apart.
}

func (BLAS) isRoutine() {}

// Arg is an argument of a [BLAS] call: a [Flag], an [Int], [Numbers], an [Array] or a [Result].
type Arg interface{ isArg() }

type (
	// Flag is an option, with its value in each convention.
	Flag struct {
		letter          byte
		cuBLAS, clBlast int32
	}
	// Int is a size.
	Int int
	// Numbers are the parts of a scalar, or the parameters of rotm.
	Numbers struct {
		Parts  []float64
		Double bool
	}
	// Array stands for an operand, given by its index, and the leading dimension or increment that follows it.
	// A packed matrix has none, and its LD is 0.
	Array struct {
		Operand, LD, Stride int
		Type                kernels.Type
	}
	// Result is the operand that receives a reduction, and comes last. An index is an int64 that counts from 0.
	Result Array
)

func (Flag) isArg()    {}
func (Int) isArg()     {}
func (Numbers) isArg() {}
func (Array) isArg()   {}
func (Result) isArg()  {}

var (
	plain      = Flag{'N', 0, 111}
	transposed = Flag{'T', 1, 112}
)

// FlagOf translates one of gonum's flags.
func FlagOf[F blas.Transpose | blas.Uplo | blas.Diag | blas.Side](flag F) Flag {
	return map[any]Flag{
		blas.NoTrans: plain, blas.Trans: transposed, blas.ConjTrans: {'C', 2, 113},
		blas.Upper: {'U', 1, 121}, blas.Lower: {'L', 0, 122},
		blas.NonUnit: {'N', 0, 131}, blas.Unit: {'U', 1, 132},
		blas.Left: {'L', 0, 141}, blas.Right: {'R', 1, 142},
	}[flag]
}

func (r BLAS) result() (Result, bool) {
	result, ok := r.Args[len(r.Args)-1].(Result)
	return result, ok
}

// output returns the last of the arrays.
func (r BLAS) output() Array {
	for _, arg := range slices.Backward(r.Args) {
		if array, ok := arg.(Array); ok {
			return array
		}
	}
	return Array{}
}

func (a Array) address(operands []uintptr, item int) uintptr {
	return operands[a.Operand] + uintptr(item*a.Stride*a.Type.Size())
}

func capital(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

// widenIndex returns what turns a 32-bit index that counts from base into ours, or nil if r gives no index.
func (r BLAS) widenIndex(base int32) func([]byte) {
	if result, ok := r.result(); !ok || result.Type != kernels.Int64 {
		return nil
	}
	return func(b []byte) { binary.NativeEndian.PutUint64(b, uint64(int32(binary.NativeEndian.Uint32(b))-base)) }
}

func (n Numbers) pointer() any {
	if n.Double {
		return &n.Parts[0]
	}
	narrow := make([]float32, len(n.Parts))
	for i, part := range n.Parts {
		narrow[i] = float32(part)
	}
	return &narrow[0]
}

// value returns a scalar as C passes it.
func (n Numbers) value() any {
	if n.Double {
		return scalarOf[float64](n.Parts)
	}
	return scalarOf[float32](n.Parts)
}

func scalarOf[R float32 | float64](parts []float64) any {
	if len(parts) == 1 {
		return R(parts[0])
	}
	return struct{ Re, Im R }{R(parts[0]), R(parts[1])}
}
