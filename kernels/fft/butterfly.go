package fft

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/clnum/clnum/internal/dft"
)

// butterfly returns the OpenCL function butterflyN(Complex *x), which transforms n values in place, as straight-line
// calls to the arithmetic of complex.cl.
func butterfly(n int) string {
	var c circuit
	inputs := make([]value, n)
	for j := range inputs {
		inputs[j] = c.let("x[%d]", j)
	}
	for k, v := range c.transform(inputs) {
		fmt.Fprintf(&c.text, "  x[%d] = %s;\n", k, v)
	}
	return fmt.Sprintf("INLINE void butterfly%d(Complex *x) {\n%s}\n", n, &c.text)
}

// value is the name of a complex variable in generated code.
type value string

// circuit collects the statements of a butterfly.
type circuit struct {
	text   strings.Builder
	values int
}

// let declares a new value.
func (c *circuit) let(format string, args ...any) value {
	c.values++
	name := value("v" + strconv.Itoa(c.values))
	fmt.Fprintf(&c.text, "  const Complex %s = %s;\n", name, fmt.Sprintf(format, args...))
	return name
}

func (c *circuit) plus(a, b value) value  { return c.let("plus(%s, %s)", a, b) }
func (c *circuit) minus(a, b value) value { return c.let("minus(%s, %s)", a, b) }

// transform returns the discrete Fourier transform of x.
func (c *circuit) transform(x []value) []value {
	n := len(x)
	primes := dft.Primes(n)
	switch {
	case n == 1:
		return x
	case n == 2:
		return []value{c.plus(x[0], x[1]), c.minus(x[0], x[1])}
	case len(primes) == 1:
		return c.oddPrime(x)
	}
	power := 1
	for n%(power*primes[0]) == 0 {
		power *= primes[0]
	}
	switch {
	case power < n:
		return c.coprime(x, power, n/power)
	case n%8 == 0:
		return c.cooleyTukey(x, 4, n/4)
	default:
		return c.cooleyTukey(x, primes[0], n/primes[0])
	}
}

// grid transforms the columns and then the rows of a matrix. element gives its entries, between may change each
// after the first step, and bin tells where each result belongs.
func (c *circuit) grid(rows, cols int, element func(i, j int) value, between func(v value, i, j int) value,
	bin func(i, j int) int,
) []value {
	columns := make([][]value, cols)
	for j := range columns {
		column := make([]value, rows)
		for i := range column {
			column[i] = element(i, j)
		}
		columns[j] = c.transform(column)
	}
	out := make([]value, rows*cols)
	for i := range rows {
		row := make([]value, cols)
		for j := range row {
			row[j] = between(columns[j][i], i, j)
		}
		for j, v := range c.transform(row) {
			out[bin(i, j)] = v
		}
	}
	return out
}

func (c *circuit) cooleyTukey(x []value, rows, cols int) []value {
	return c.grid(rows, cols,
		func(i, j int) value { return x[i*cols+j] },
		func(v value, i, j int) value { return c.rotate(v, i*j, len(x)) },
		func(i, j int) int { return i + j*rows })
}

// coprime is the prime-factor algorithm, whose index maps make twiddles unnecessary.
func (c *circuit) coprime(x []value, rows, cols int) []value {
	return c.grid(rows, cols,
		func(i, j int) value { return x[(i*cols+j*rows)%len(x)] },
		func(v value, _, _ int) value { return v },
		func(i, j int) int {
			k := i
			for k%cols != j {
				k += rows
			}
			return k
		})
}

// oddPrime pairs input j with input n-j, so that bins k and n-k share their real multiplications.
func (c *circuit) oddPrime(x []value) []value {
	n := len(x)
	sums, differences := make([]value, n/2+1), make([]value, n/2+1)
	out := make([]value, n)
	out[0] = x[0]
	for j := 1; j <= n/2; j++ {
		sums[j], differences[j] = c.plus(x[j], x[n-j]), c.minus(x[j], x[n-j])
		out[0] = c.plus(out[0], sums[j])
	}
	for k := 1; k <= n/2; k++ {
		even := x[0]
		odd := c.let("scaled(%s, %s)", differences[1], literal(-imag(dft.Root(k, n))))
		for j := 1; j <= n/2; j++ {
			w := dft.Root(j*k, n)
			even = c.let("plus_scaled(%s, %s, %s)", even, sums[j], literal(real(w)))
			if j > 1 {
				odd = c.let("plus_scaled(%s, %s, %s)", odd, differences[j], literal(-imag(w)))
			}
		}
		odd = c.let("turned(%s)", odd)
		out[k], out[n-k] = c.plus(even, odd), c.minus(even, odd)
	}
	return out
}

// rotate returns v·exp(-2πi·k/n).
func (c *circuit) rotate(v value, k, n int) value {
	if 8*k%n != 0 {
		w := dft.Root(k, n)
		return c.let("times(%s, from_pair((real2)(%s, %s)))", v, literal(real(w)), literal(imag(w)))
	}
	eighths := 8 * k / n
	if eighths%2 == 1 {
		v = c.let("scaled(plus(%[1]s, turned(%[1]s)), %s)", v, literal(real(dft.Root(1, 8))))
	}
	for range eighths / 2 {
		v = c.let("turned(%s)", v)
	}
	return v
}

// literal writes a constant that takes the kernel's precision.
func literal(x float64) string {
	return "LITERAL(" + strconv.FormatFloat(x, 'e', -1, 64) + ")"
}
