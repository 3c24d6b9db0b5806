package clnum

import "github.com/clnum/clnum/internal/dropin"

// Mode says where calls on Go slices run. In any mode gonum does the work on
// the host device, and in float64 on a device that lacks it.
type Mode string

// The modes, which are also the values of CLNUM_OFFLOAD.
const (
	Auto   = Mode(dropin.Auto)   // On the device where that is faster, transfers included. The default.
	Always = Mode(dropin.Always) // On the device however small the call, for tests.
	Never  = Mode(dropin.Never)  // With gonum.
)

// Option changes what [Use], [BLAS] and [LAPACK] do.
type Option func(*settings)

type settings struct{ mode Mode }

func settingsOf(opts []Option) (s settings) {
	for _, opt := range opts {
		opt(&s)
	}
	return s
}

// Offload sets the mode, and overrides CLNUM_OFFLOAD. An unknown mode from
// either is logged as an error through log/slog, and means [Auto].
func Offload(mode Mode) Option { return func(s *settings) { s.mode = mode } }
