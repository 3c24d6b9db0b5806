// Package array computes on whole device arrays: element-wise expressions, reductions, scans, sorts, gathers,
// scatters, filters and histograms.
//
// An [Expr] is a formula built from Go values. It computes nothing until a routine such as [Assign] or [Sum] is given
// it, and then all of it runs in one kernel, with no arrays in between:
//
//	x, y := array.Of(a), array.Of(b)
//	err := array.Assign(s, dst, array.Sqrt(x.Mul(x).Add(y.Mul(y))).Scale(0.5))
//
// Operands are broadcast as in NumPy: shapes are aligned at their last axes, and an axis that is missing or has
// length 1 is repeated. Constants and sizes are arguments of the kernel, so new values compile nothing.
//
// Routines take any view, and return once their work is queued unless they say that they wait. A call that is refused
// returns an error that names the argument and the cause, and leaves its output as it was. The same call on the same
// device gives the same bits every time.
package array
