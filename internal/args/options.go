package args

import (
	"fmt"

	"gonum.org/v1/gonum/blas"
)

// Side checks the option of that name.
func Side(side blas.Side) error {
	return Option("side", byte(side), side == blas.Left || side == blas.Right, "Left or Right")
}

// Uplo checks the option of that name.
func Uplo(uplo blas.Uplo) error {
	return Option("uplo", byte(uplo), uplo == blas.Upper || uplo == blas.Lower, "Upper or Lower")
}

// Diag checks the option of that name.
func Diag(diag blas.Diag) error {
	return Option("diag", byte(diag), diag == blas.Unit || diag == blas.NonUnit, "Unit or NonUnit")
}

// Option returns an error unless an option's value is among those allowed.
func Option(name string, value byte, valid bool, allowed string) error {
	switch {
	case valid:
		return nil
	case value < ' ': // Unset, or a value of cuBLAS's enum.
		return fmt.Errorf("%s: %d is not one of the constants %s", name, value, allowed)
	}
	return fmt.Errorf("%s: %q is not %s", name, rune(value), allowed)
}
