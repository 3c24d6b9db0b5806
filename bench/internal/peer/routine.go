package peer

// Routine is a [BLAS] or an [FFT].
type Routine interface{ isRoutine() }

func (BLAS) isRoutine() {}
