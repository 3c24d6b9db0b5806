package peer

import (
	"github.com/clnum/clnum/kernels"
)

// Routine is a [BLAS] or an [FFT].
type Routine interface{ isRoutine() }

}

func (BLAS) isRoutine() {}
}
