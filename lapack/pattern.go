package lapack

// pattern says where the elements of a matrix come from: those below its diagonal, on it and above it.
type pattern struct{ below, diagonal, above source }

// source has the values of the enum in pattern.cl.
type source int32

const (
	stored source = iota
	mirrored
	zeros
	ones
	untouched // Only for a matrix that is written.
)

var (
	whole     = pattern{}
	symmetric = pattern{above: mirrored}
)

func triangle(uplo Uplo, diag Diag) pattern {
	p := pattern{above: zeros}
	if diag == Unit {
		p.diagonal = ones
	}
	if uplo == Upper {
		return p.transposed()
	}
	return p
}

func (p pattern) transposed() pattern { return pattern{p.above, p.diagonal, p.below} }
