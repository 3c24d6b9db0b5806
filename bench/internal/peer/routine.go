package peer

// Routine is a [BLAS], a [LAPACK] or an [FFT].
type Routine interface{ isRoutine() }

func (BLAS) isRoutine() {}
