package clnum

import (
	"sync"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/cblas128"
	"gonum.org/v1/gonum/blas/cblas64"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/dropin"
)

// Implementation is gonum's four BLAS interfaces in one.
type Implementation interface {
	blas.Float32
	blas.Float64
	blas.Complex64
	blas.Complex128
}

// BLAS returns gonum's BLAS with its calls routed through dev, which must not
// be nil. It is safe for concurrent use, and panics on bad arguments exactly as
// gonum does. A call that stays with gonum is spared gonum's known faults,
// which docs/gonum.md lists.
//
// After a device error, or once dev is closed, gonum finishes the call. That is
// counted in [device.Stats], and logged through log/slog the first time.
func BLAS(dev *device.Device, opts ...Option) Implementation {
	if dev == nil {
		panic("clnum: the device is nil; check the error of device.Open")
	}
	return dropin.NewBLAS(dev, dropin.ResolveMode(dropin.Mode(settingsOf(opts).mode)))
}

// Use installs [BLAS] in gonum's blas32, blas64, cblas64 and cblas128, through
// which mat and gonum's LAPACK do their work, and makes dev the device of
// package fft/fourier. Calling undo restores what was installed before,
// and leaves dev open.
//
// gonum does not synchronise these settings, so call Use and undo while no
// other goroutine is using gonum: at start-up and on the way out.
func Use(dev *device.Device, opts ...Option) (undo func()) {
	s, d, c, z := blas32.Implementation(), blas64.Implementation(), cblas64.Implementation(), cblas128.Implementation()
	impl := BLAS(dev, opts...)
	install(impl, impl, impl, impl)
	before := dropin.InUse.Swap(&dropin.Use{Device: dev, Mode: dropin.Mode(settingsOf(opts).mode)})
	return sync.OnceFunc(func() {
		install(s, d, c, z)
		dropin.InUse.Store(before)
	})
}

func install(s blas.Float32, d blas.Float64, c blas.Complex64, z blas.Complex128) {
	blas32.Use(s)
	blas64.Use(d)
	cblas64.Use(c)
	cblas128.Use(z)
}
