package dropin

// This file makes random calls of any method, from a description of its arguments.

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/kernels"
)

// method is one of gonum's, such as Dznrm2, whose routine is nrm2.
type method struct {
	name, routine string
	typ           kernels.Type
	signature     reflect.Type
}

// methods lists all that work on vectors or matrices.
var methods = func() (all []method) {
	types := map[string]kernels.Type{
		"S": kernels.Float32, "Sds": kernels.Float32, "Ds": kernels.Float32, "D": kernels.Float64,
		"C": kernels.Complex64, "Z": kernels.Complex128,
	}
	prefix := regexp.MustCompile(`^(?:(Sds|Ds)(dot)|(?:I|S|D)([sdcz])(amax|asum|nrm2)|([CZ])[sd](scal)|(.)(.*))$`)
	for m := range reflect.TypeFor[BLAS]().Methods() {
		parts := slices.DeleteFunc(prefix.FindStringSubmatch(m.Name), func(s string) bool { return s == "" })
		if letters, routine := parts[1], parts[2]; routine != "rotg" && routine != "rotmg" {
			all = append(all, method{m.Name, routine, types[strings.ToUpper(letters[:1])+letters[1:]], m.Type})
		}
	}
	return all
}()

func methodNamed(name string) method {
	return methods[slices.IndexFunc(methods, func(m method) bool { return m.name == name })]
}

func (m method) level() int {
	switch {
	case strings.HasSuffix(m.routine, "mm") || strings.HasSuffix(m.routine, "k") || m.routine == "trsm":
		return 3
	case m.signature.In(0).Kind() == reflect.Uint8 || strings.HasPrefix(m.routine, "ger"):
		return 2
	}
	return 1
}

// operand is a slice, in the widest type. Every cell that must not be read holds NaN.
type operand struct {
	cells  []complex128
	output []bool // The cells that the call may change.
	length int    // Of the slice that is passed, which starts at guardCells.
}

const guardCells = 3 // Being odd, it also misaligns the slice.

var poison = complex(math.NaN(), math.NaN())

// call is a method with its arguments: flags, ints, factors as complex128, and operands.
type call struct {
	method
	args  []any
	terms int  // The longest dimension.
	idle  bool // The call has nothing to compute, so it need not run a kernel.
}

func (c *call) String() string {
	text := c.name
	for _, arg := range c.args {
		if op, ok := arg.(*operand); ok {
			arg = fmt.Sprintf("[%d]", op.length)
		} else if reflect.TypeOf(arg).Kind() == reflect.Uint8 {
			arg = fmt.Sprintf("%c", arg)
		}
		text += fmt.Sprint(" ", arg)
	}
	return text
}

// style says which calls to make.
type style struct {
	least int   // Calls for each method. There are more if its flags and increments have more combinations.
	sizes []int // Dimensions are drawn from these.
	busy  bool  // No factor is 0 or 1, except beta.
	only  int   // If set, make this many calls, with flags drawn at random.
}

var oneSmall = style{only: 1, sizes: []int{5, 7, 9}, busy: true}

// calls yields seeded calls of m.
func (m method) calls(s style) func(yield func(*call) bool) {
	return func(yield func(*call) bool) {
		seed := fnv.New64()
		_, _ = seed.Write([]byte(m.name))
		rng := rand.New(rand.NewPCG(seed.Sum64(), 0))
		for i, count := 0, max(s.only, 1); i < count; i++ {
			b := builder{call: &call{method: m}, style: s, rng: rng, index: i, combinations: 1}
			if s.only > 0 {
				b.index = rng.Int()
			}
			if b.build(); s.only == 0 {
				count = max(b.combinations, s.least)
			}
			if !yield(b.call) {
				return
			}
		}
	}
}

// builder appends arguments to a call.
type builder struct {
	*call
	style
	rng                 *rand.Rand
	index, combinations int // The digits of index choose the flags and increments.
	unread              bool
}

func add[V any](b *builder, v V) V {
	b.args = append(b.args, v)
	return v
}

func choice[V any](b *builder, among ...V) V {
	v := among[b.index/b.combinations%len(among)]
	b.combinations *= len(among)
	return v
}

func (b *builder) uplo() blas.Uplo { return add(b, choice(b, blas.Upper, blas.Lower)) }
func (b *builder) diag() blas.Diag { return add(b, choice(b, blas.Unit, blas.NonUnit)) }
func (b *builder) side() side[float32] {
	return side[float32](add(b, choice(b, blas.Left, blas.Right)))
}
func (b *builder) trans() blas.Transpose { return add(b, choice(b, transposes...)) }

func (b *builder) depth() int {
	n := add(b, b.sizes[b.rng.IntN(len(b.sizes))])
	b.terms = max(b.terms, n)
	return n
}

func (b *builder) size() int {
	n := b.depth()
	b.idle = b.idle || n == 0
	return n
}

// value returns a number that every type holds exactly, whose parts are within ±1.
func (b *builder) value() complex128 {
	return complex(float64(2*b.rng.Float32()-1), float64(2*b.rng.Float32()-1))
}

func (b *builder) alpha() complex128 {
	alpha := b.value()
	if !b.busy {
		alpha = []complex128{0, 1, alpha, alpha, alpha, alpha}[b.rng.IntN(6)]
	}
	b.unread = alpha == 0
	return add(b, alpha)
}

// role says how a call uses an operand.
type role struct{ read, written bool }

var inOut = role{true, true}

// in is the role of an operand that alpha multiplies.
func (b *builder) in() role { return role{read: !b.unread} }

// updated is the role of an operand to which a term is added.
func (b *builder) updated() role {
	b.idle = b.idle || b.unread
	return inOut
}

// beta returns the role of the operand that it multiplies.
func (b *builder) beta() role {
	beta := add(b, []complex128{0, 1, b.value()}[b.rng.IntN(3)])
	b.idle = b.idle || b.unread && beta == 1
	return role{beta != 0, true}
}

// structure describes a matrix by the diagonals that it stores.
type structure struct {
	below, above    int
	unit, hermitian bool
	triangular      bool // The diagonal must outweigh the rest, so that errors do not grow in a solve.
}

const diagonalSize = 2

var full = structure{below: math.MaxInt, above: math.MaxInt}

func (b *builder) half(uplo blas.Uplo, diag blas.Diag, width int) structure {
	s := structure{unit: diag == blas.Unit, hermitian: b.routine[0] == 'h', triangular: b.routine[0] == 't'}
	if uplo == blas.Upper {
		s.above = width
	} else {
		s.below = width
	}
	return s
}

// slice adds an operand of at least length cells, in which element (i, j) is at cell(i, j).
func (b *builder) slice(r role, s structure, rows, cols, length int, cell func(i, j int) int) {
	op := add(b, &operand{length: length + 2*b.rng.IntN(2)})
	op.cells = slices.Repeat([]complex128{poison}, op.length+2*guardCells)
	op.output = make([]bool, len(op.cells))
	for i := range rows {
		for j := range cols {
			if i-j > s.below || j-i > s.above {
				continue
			}
			v := b.value()
			switch {
			case !r.read, i == j && s.unit:
				v = poison
			case i == j && s.hermitian:
				v = complex(real(v), math.NaN())
			case i == j && s.triangular:
				v = complex(math.Copysign(diagonalSize, real(v)), imag(v))
			case s.triangular:
				v /= complex(math.Exp2(math.Ceil(1+math.Log2(float64(rows))/2)), 0)
			}
			at := guardCells + cell(i, j)
			op.cells[at], op.output[at] = v, r.written
		}
	}
}

func (b *builder) vector(r role, n int) (inc int) {
	inc = choice(b, 1, 2, -1, -3)
	first := max(n-1, 0) * max(-inc, 0)
	b.slice(r, full, n, 1, max((n-1)*max(inc, -inc)+1, 0), func(i, _ int) int { return first + i*inc })
	return add(b, inc)
}

// strided adds rows of width cells, and the distance between them.
func (b *builder) strided(r role, s structure, rows, cols, width int, column func(i, j int) int) {
	stride := max(width+b.rng.IntN(3), 1)
	b.slice(r, s, rows, cols, max((rows-1)*stride+width, 0), func(i, j int) int { return i*stride + column(i, j) })
	add(b, stride)
}

func (b *builder) matrix(r role, s structure, trans blas.Transpose, rows, cols int) {
	rows, cols = transposedIf(trans, rows, cols)
	b.strided(r, s, rows, cols, cols, func(_, j int) int { return j })
}

func (b *builder) band(s structure, m, n int) {
	b.strided(b.in(), s, min(m, n+s.below), n, s.below+s.above+1, func(i, j int) int { return s.below + j - i })
}

// square adds a triangle in the storage that the routine's second letter names.
func (b *builder) square(r role, s structure, n int) {
	switch b.routine[1] {
	case 'b':
		b.band(s, n, n)
	case 'p':
		b.slice(r, s, n, n, n*(n+1)/2, func(i, j int) int {
			if s.above > 0 {
				return i*n - i*(i+1)/2 + j
			}
			return i*(i+1)/2 + j
		})
	default:
		b.matrix(r, s, blas.NoTrans, n, n)
	}
}

// order adds the order of a square matrix, and its width if it is a band.
func (b *builder) order(uplo blas.Uplo, diag blas.Diag) (structure, int) {
	n := b.size()
	if b.routine[1] == 'b' {
		return b.half(uplo, diag, b.depth()), n
	}
	return b.half(uplo, diag, n), n
}

func (b *builder) build() {
	[]func(){b.level1, b.level2, b.level3}[b.level()-1]()
}

func (b *builder) level1() {
	n := b.size()
	switch b.routine {
	case "swap", "rot", "rotm":
		b.vector(inOut, n)
		b.vector(inOut, n)
	case "copy":
		b.vector(b.in(), n)
		b.vector(role{written: true}, n)
	case "axpy":
		b.alpha()
		b.vector(b.in(), n)
		b.vector(b.updated(), n)
	case "scal":
		alpha := b.alpha()
		b.idle = b.vector(inOut, n) < 0 || alpha == 1 || b.idle
	case "dot", "dotu", "dotc":
		if b.name == "Sdsdot" {
			add(b, b.value())
		}
		b.vector(b.in(), n)
		b.vector(b.in(), n)
	default:
		b.idle = b.vector(b.in(), n) < 0 || b.idle
	}
	switch b.routine {
	case "rot":
		add(b, b.value())
		add(b, b.value())
	case "rotm":
		p := blas.DrotmParams{Flag: choice(b, blas.Identity, blas.Rescaling, blas.OffDiagonal, blas.Diagonal)}
		for i := range p.H {
			if p.H[i] = math.NaN(); p.Flag == blas.Rescaling || (p.Flag == blas.Diagonal) == (i%3 == 0) {
				p.H[i] = real(b.value())
			}
		}
		b.idle = add(b, p).Flag == blas.Identity || b.idle
	}
}

func (b *builder) level2() {
	switch b.routine {
	case "gemv", "gbmv":
		trans, m, n := b.trans(), b.size(), b.size()
		if b.routine == "gbmv" {
			s := structure{below: b.depth(), above: b.depth()}
			b.alpha()
			b.band(s, m, n)
		} else {
			b.alpha()
			b.matrix(b.in(), full, blas.NoTrans, m, n)
		}
		m, n = transposedIf(trans, m, n)
		b.vector(b.in(), n)
		b.vector(b.beta(), m)
	case "symv", "sbmv", "spmv", "hemv", "hbmv", "hpmv":
		s, n := b.order(b.uplo(), blas.NonUnit)
		b.alpha()
		b.square(b.in(), s, n)
		b.vector(b.in(), n)
		b.vector(b.beta(), n)
	case "trmv", "tbmv", "tpmv", "trsv", "tbsv", "tpsv":
		uplo, _, diag := b.uplo(), b.trans(), b.diag()
		s, n := b.order(uplo, diag)
		b.square(b.in(), s, n)
		b.vector(inOut, n)
	case "ger", "geru", "gerc":
		m, n := b.size(), b.size()
		b.alpha()
		b.vector(b.in(), m)
		b.vector(b.in(), n)
		b.matrix(b.updated(), full, blas.NoTrans, m, n)
	default:
		s, n := b.order(b.uplo(), blas.NonUnit)
		b.alpha()
		b.vector(b.in(), n)
		if strings.HasSuffix(b.routine, "2") {
			b.vector(b.in(), n)
		}
		b.square(b.updated(), s, n)
	}
}

func (b *builder) level3() {
	switch b.routine {
	case "gemm":
		tA, tB, m, n, k := b.trans(), b.trans(), b.size(), b.size(), b.depth()
		b.unread = b.alpha() == 0 || k == 0
		b.matrix(b.in(), full, tA, m, k)
		b.matrix(b.in(), full, tB, k, n)
		b.matrix(b.beta(), full, blas.NoTrans, m, n)
	case "symm", "hemm":
		side, uplo, m, n := b.side(), b.uplo(), b.size(), b.size()
		order, _ := side.shape(m, n)
		b.alpha()
		b.square(b.in(), b.half(uplo, blas.NonUnit, order), order)
		b.matrix(b.in(), full, blas.NoTrans, m, n)
		b.matrix(b.beta(), full, blas.NoTrans, m, n)
	case "trmm", "trsm":
		side, uplo, _, diag, m, n := b.side(), b.uplo(), b.trans(), b.diag(), b.size(), b.size()
		order, _ := side.shape(m, n)
		b.alpha()
		b.square(b.in(), b.half(uplo, diag, order), order)
		b.matrix(role{!b.unread, true}, full, blas.NoTrans, m, n)
	default:
		allowed := transposes
		if b.typ.IsComplex() {
			allowed = []blas.Transpose{blas.NoTrans, map[byte]blas.Transpose{'s': symmetric, 'h': hermitian}[b.routine[0]]}
		}
		uplo, trans, n, k := b.uplo(), add(b, choice(b, allowed...)), b.size(), b.depth()
		b.unread = b.alpha() == 0 || k == 0
		b.matrix(b.in(), full, trans, n, k)
		if strings.HasSuffix(b.routine, "2k") {
			b.matrix(b.in(), full, trans, n, k)
		}
		b.square(b.beta(), b.half(uplo, blas.NonUnit, n), n)
	}
}
