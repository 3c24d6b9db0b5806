package lapack

import (
	"fmt"

	"github.com/clnum/clnum/internal/engine"
)

// Failure says where a routine could not go on.
type Failure struct {
	Matrix int // The matrix's number in the batch, counted in row-major order. It is 0 if there is no batch.
	Index  int // The place on its diagonal, from 0.
}

// SingularError reports a triangular factor with an exact zero on its diagonal. A matrix that is only close to
// singular gives no error, and [Gecon] tells how close it is.
type SingularError struct {
	Failure           // The first such matrix, and its first zero.
	All     []Failure // One for each such matrix, in order.
}

func (e *SingularError) Error() string {
	return fmt.Sprintf("matrix %d is singular: element %d of the triangle's diagonal is zero%s", e.Matrix, e.Index, andOthers(len(e.All)))
}

// IndefiniteError reports a matrix that is not positive definite: its leading block of order Index+1 is not, or holds a NaN.
type IndefiniteError struct {
	Failure           // The first such matrix.
	All     []Failure // One for each such matrix, in order.
}

func (e *IndefiniteError) Error() string {
	return fmt.Sprintf("matrix %d is not positive definite: pivot %d is not above zero%s", e.Matrix, e.Index, andOthers(len(e.All)))
}

func singular(all []Failure) error { return &SingularError{all[0], all} }

func indefinite(all []Failure) error { return &IndefiniteError{all[0], all} }

// ConvergenceError reports a matrix that [Syev] or [Gesvd] cannot decompose. Its outputs are left as they were,
// and the rest of its batch is still done.
type ConvergenceError struct {
	Matrix    int   // The first such matrix's number in the batch, counted in row-major order.
	NonFinite bool  // That matrix holds a NaN or Inf. If not, gonum's iteration gave up, on the host device.
	All       []int // The numbers of all such matrices, in order.
}

func (e *ConvergenceError) Error() string {
	cause := "the iteration did not converge"
	if e.NonFinite {
		cause = "it holds a NaN or Inf"
	}
	return fmt.Sprintf("matrix %d cannot be decomposed: %s%s", e.Matrix, cause, andOthers(len(e.All)))
}

// The causes of a [ConvergenceError], which stand where other failures have an index.
const (
	nonFinite = iota
	gaveUp
)

func unconverged(all []Failure) error {
	e := &ConvergenceError{Matrix: all[0].Matrix, NonFinite: all[0].Index == nonFinite}
	for _, f := range all {
		e.All = append(e.All, f.Matrix)
	}
	return e
}

func andOthers(failed int) string {
	if failed < 2 {
		return ""
	}
	return fmt.Sprintf(" (%d matrices of the batch failed)", failed)
}

// refusal puts a routine's name before its error.
func refusal(routine string, err error) error { return engine.Refusal("lapack", routine, err) }
