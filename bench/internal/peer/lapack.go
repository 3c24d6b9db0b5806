package peer

import (
	"encoding/binary"
	"slices"
	"strings"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack"

	"github.com/clnum/clnum/bench/internal/parallel"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// LAPACK is a routine of package lapack on row-major operands, with pivots that count from 0. A library gets them
// in its own form, which is made off the clock, so it solves the same problem.
type LAPACK struct {
	Type kernels.Type
	Stem string // Such as "getrf".
	// The matrix is M×N, and there are K right sides.
	M, N, K, Batch int

	Uplo    blas.Uplo
	Trans   blas.Transpose
	Diag    blas.Diag
	Norm    lapack.MatrixNorm
	Vectors lapack.SVDJob // For syev, anything but none means all.
	ANorm   float64       // For a condition estimate.

	// Arrays has the operands among a, b, pivots, tau, values, vectors, u, vt and result. The LD of a matrix is its rows.
	Arrays map[string]Array
}

func (LAPACK) isRoutine() {}

// arg returns the argument that has this name, or nil if it is workspace or a status.
func (r LAPACK) arg(name string) Arg {
	if array, ok := r.Arrays[name]; ok {
		return array
	}
	eigenvectors := Flag{letter: 'V', cuBLAS: 1}
	if r.Vectors == lapack.SVDNone {
		eigenvectors = Flag{letter: 'N'}
	}
	unused := Array{LD: r.M, Type: r.Type}
	return map[string]Arg{
		"m": Int(r.M), "n": Int(r.N), "k": Int(r.K), "batch": Int(r.Batch), "u": unused, "vt": unused,
		"uplo": FlagOf(r.Uplo), "trans": FlagOf(r.Trans), "diag": FlagOf(r.Diag), "left": FlagOf(blas.Left),
		"norm": Flag{letter: byte(r.Norm)}, "anorm": Numbers{[]float64{r.ANorm}, r.Type.IsDouble()},
		"jobz": eigenvectors, "job": Flag{letter: byte(r.Vectors), cuBLAS: int32(r.Vectors)},
	}[name]
}

// call takes apart a routine's name and the names of its arguments, and puts the letter of the type before the first.
func (r LAPACK) call(text string) (routine string, args []string) {
	words, letter := strings.Fields(text), "s"
	if r.Type.IsDouble() {
		letter = "d"
	}
	return letter + words[0], words[1:]
}

// holder returns the operand in which a library leaves an output. Eigenvectors replace the matrix.
func (r LAPACK) holder(operand int) int {
	if vectors, ok := r.Arrays["vectors"]; ok && operand == vectors.Operand {
		return r.Arrays["a"].Operand
	}
	return operand
}

// convert returns an operand in a library's form, or, going back, in ours.
func (r LAPACK) convert(operand int, data []byte, back bool) []byte {
	for _, a := range r.Arrays {
		switch {
		case a.Operand != operand:
		case a.Type == kernels.Int32 && back:
			return shifted(data, -1)
		case a.Type == kernels.Int32:
			return shifted(data, 1)
		case a.LD > 0:
			rows, cols := a.LD, a.Stride/a.LD
			if back {
				rows, cols = cols, rows
			}
			if a.Type.IsDouble() {
				return transposes[uint64](data, rows, cols)
			}
			return transposes[uint32](data, rows, cols)
		}
	}
	return data
}

func shifted(indices []byte, by int32) (result []byte) {
	for index := range slices.Chunk(indices, kernels.Int32.Size()) {
		result = binary.NativeEndian.AppendUint32(result, binary.NativeEndian.Uint32(index)+uint32(by))
	}
	return result
}

// transposes returns the transpose of each matrix in data, whose elements are as wide as W.
func transposes[W uint32 | uint64](data []byte, rows, cols int) []byte {
	const band = 16 // The rows that are read together, so that whole lines of the cache are written.
	result := make([]byte, len(data))
	src, dst := engine.Elements[W](data), engine.Elements[W](result)
	bands := engine.CeilDiv(rows, band)
	parallel.Each(len(src)/(rows*cols)*bands, func(task int) {
		start, first := task/bands*rows*cols, task%bands*band
		for j := range cols {
			for i := first; i < min(first+band, rows); i++ {
				dst[start+j*rows+i] = src[start+i*cols+j]
			}
		}
	})
	return result
}
