package peer

// Routine describes work for a peer, as [BLAS], [LAPACK] and [FFT] do.
type Routine interface{ isRoutine() }

func (BLAS) isRoutine() {}
