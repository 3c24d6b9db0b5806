package main

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/lapack"
)

type model struct {
	terms               []term
	rSquared, deviation float64
}

type term struct {
	name                       string
	coefficient, standardError float64
}

// fit returns the constant, and the multiples of each x's powers, that come nearest to y.
func fit(s *device.Stream, xs []variable, y variable, degree int) (m model, err error) {
	rows := len(y.values)
	if rows <= 1+len(xs)*degree {
		return m, fmt.Errorf("%d complete rows are too few: a fit needs more rows than terms", rows)
	}
	if floats.Min(y.values) == floats.Max(y.values) {
		return m, fmt.Errorf("%s is the same in every row", y.name)
	}
	names, columns, lengths, err := design(xs, degree)
	if err != nil {
		return m, err
	}
	n := len(names)
	stored, err := device.Upload(s, columns, n, rows)
	if err != nil {
		return m, err
	}
	defer stored.Close()
	b, err := device.Upload(s, y.values, rows)
	if err != nil {
		return m, err
	}
	defer b.Close()

	// Gels leaves R in a, and in b the solution, followed by numbers whose norm is the residual's.
	a := stored.T()
	err = lapack.Gels(s, a, b)
	if _, singular := errors.AsType[*lapack.SingularError](err); err != nil && !singular {
		return m, err
	}
	r, diagonal := a.Slice(0, 0, n), stored.Strided(0, []int{n}, []int{rows + 1})
	solution, pivots, variances := make([]float64, rows), make([]float64, n), make([]float64, n)
	if err := errors.Join(b.Download(s, solution), diagonal.Download(s, pivots)); err != nil {
		return m, err
	}
	// An element of R's diagonal is the distance of a column from those before it.
	const leastDistance = 1e-10
	if i := slices.IndexFunc(pivots, func(d float64) bool { return math.Abs(d) < leastDistance }); i >= 0 {
		return m, fmt.Errorf("%s is constant, or follows from the terms before it: use -x or a lower -degree to leave it out", names[i])
	}
	// R is also the Cholesky factor of AᵀA, whose inverse gives the variances.
	if err := errors.Join(lapack.Potri(s, lapack.Upper, r), diagonal.Download(s, variances)); err != nil {
		return m, err
	}

	m.deviation = floats.Norm(solution[n:], 2) / math.Sqrt(float64(rows-n))
	m.rSquared = 1 - math.Pow(m.deviation/stat.PopStdDev(y.values, nil), 2)*float64(rows-n)/float64(rows)
	for i, name := range names {
		m.terms = append(m.terms, term{name, solution[i] / lengths[i], m.deviation * math.Sqrt(variances[i]) / lengths[i]})
	}
	return m, nil
}

// design returns a column for each term, one after another. Each is divided by its length, so that units do not matter.
func design(xs []variable, degree int) (names []string, columns, lengths []float64, err error) {
	ones := slices.Repeat([]float64{1}, len(xs[0].values))
	add := func(name string, column []float64) {
		length := floats.Norm(column, 2)
		if !(length <= math.MaxFloat64) && err == nil {
			err = fmt.Errorf("%s is too large for float64", name)
		}
		names, lengths = append(names, name), append(lengths, length)
		for _, x := range column {
			columns = append(columns, x/max(length, math.SmallestNonzeroFloat64))
		}
	}
	add("constant", ones)
	for _, x := range xs {
		add(x.name, x.values)
		power := slices.Clone(x.values)
		for exponent := 2; exponent <= degree && err == nil; exponent++ {
			floats.Mul(power, x.values)
			add(fmt.Sprint(x.name, "^", exponent), power)
		}
	}
	return names, columns, lengths, err
}
