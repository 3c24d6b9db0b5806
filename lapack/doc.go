// Package lapack solves, factorises and decomposes matrices that are device arrays, in float32 and float64.
//
// Routines take any view, so there are no leading-dimension or workspace
// arguments, and few transpose ones: the LQ factorisation of a is the QR
// factorisation of a.T(). Factors, pivots and Householder reflectors are stored
// as gonum stores them, so a factor that is made here serves gonum's routines.
//
// Axes before those of a matrix or vector are a batch, and inputs are broadcast
// to the output's batch. A right side with one axis is a single column. An
// output shares no element with another argument.
//
// A call that is refused returns an error that names the argument and the
// cause, and leaves its outputs as they were. One that runs out of device memory
// may leave them partly written. A matrix that turns out singular or indefinite
// gives a [*SingularError] or an [*IndefiniteError], and one that cannot be
// decomposed a [*ConvergenceError]. The rest of its batch is still done. A routine
// that can return one of these, or a number, waits for the device, and so does
// [Getrs]. Others return once their work is queued.
//
// A batch of small matrices takes one launch in [Getrf], [Getrs], [Gesv],
// [Potrf], [Potrs], [Posv] and [Trtrs]. Small means at most 48 rows, columns and
// right sides on most devices.
//
// NaN and Inf spread through the factorisations and solves as arithmetic has
// it, and never make one run longer. The same call on the same device gives the
// same bits every time. The host device factorises, inverts and decomposes with
// gonum, in float64 for both types.
package lapack

// Float is the set of element types.
type Float interface{ float32 | float64 }
