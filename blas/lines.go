package blas

import "github.com/clnum/clnum/internal/engine"

// lines is a batch of matrices of any structure, as lines.cl describes it: m
// stored lines of n places, of which line i holds those from i-below to i+above.
type lines struct {
	matrix
	curve              int
	m, n, below, above int
	transposed         bool // The lines are the columns of the matrix that they stand for.
}

// triangleOf returns one triangle of a square matrix.
func triangleOf(a matrix, uplo Uplo, n int) lines {
	st := storage{Shape: [2]int{n, n}, uplo: uplo}
	return st.lines(a)
}

// alongMemory returns the same matrix with lines that run the way its elements lie in memory.
func (l lines) alongMemory() lines {
	if l.curve == 0 && l.m > 1 && (l.byColumns() || l.n == 1) {
		l.matrix, l.transposed = l.matrix.transposed(), !l.transposed
		l.m, l.n, l.below, l.above = l.n, l.m, l.above, l.below
	}
	return l
}

// start returns the index of place 0 of a line, whether or not the line holds it.
func (l *lines) start(i int) int { return l.offset + i*l.row + l.curve*(i*(i-1)/2) }

// span returns the places from, ..., to-1 that a line holds.
func (l *lines) span(i int) (from, to int) { return max(i-l.below, 0), min(i+l.above+1, l.n) }

// width returns the most places that a line holds.
func (l *lines) width() int { return min(l.below+l.above+1, l.n) }

// block returns the rows×columns elements from row i and column j of the matrix that l stands for.
func (l lines) block(i, j, rows, columns int) lines {
	if l.transposed {
		i, j, rows, columns = j, i, columns, rows
	}
	l.offset, l.row = l.start(i)+j*l.column, l.row+i*l.curve
	l.m, l.n, l.below, l.above = rows, columns, min(l.below-i+j, rows-1), min(l.above+i-j, columns-1)
	return l
}

// strict returns a triangle without its diagonal.
func (l lines) strict() lines {
	if l.below == 0 {
		l.below = -1
	} else {
		l.above = -1
	}
	return l
}

// depth returns the diagonals of a triangle besides the main one.
func (l *lines) depth() int { return max(l.below, l.above) }

// upper reports whether the triangular matrix that l stands for is upper.
func (l *lines) upper() bool { return (l.above > 0) != l.transposed }

// args appends LINES_ARGS.
func (l *lines) args(args []engine.Arg, use func(*engine.Buffer) engine.Arg) []engine.Arg {
	return append(args, use(l.buf), l.layout(), engine.Long(l.curve), engine.Value([4]int{l.m, l.n, l.below, l.above}))
}

// full returns the matrix that l stands for, which is neither a band nor packed.
func (l *lines) full() matrix {
	if l.transposed {
		return l.matrix.transposed()
	}
	return l.matrix
}
