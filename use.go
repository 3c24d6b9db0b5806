package clnum

import (
	"sync"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/cblas128"
	"gonum.org/v1/gonum/blas/cblas64"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/lapack/lapack64"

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
	return dropin.NewBLAS(dev, modeFor(dev, opts))
}

// LAPACK returns gonum's LAPACK with its calls routed through dev, as [BLAS] does
// for the BLAS. The device takes LU, Cholesky, QR and LQ with their solves,
// inverses and condition estimates, least squares, norms, symmetric eigenvalues
// and the SVD. Storage, pivots, reflectors and workspace queries are gonum's, so
// a factor made on either side serves the other. docs/gonum.md lists the few
// differences.
//
// A call that stays with gonum uses whichever BLAS is installed in blas64.
func LAPACK(dev *device.Device, opts ...Option) lapack.Float64 {
	return dropin.NewLAPACK(dev, modeFor(dev, opts))
}

func modeFor(dev *device.Device, opts []Option) dropin.Mode {
	if dev == nil {
		panic("clnum: the device is nil; check the error of device.Open")
	}
	return dropin.ResolveMode(dropin.Mode(settingsOf(opts).mode))
}

// Use installs [BLAS] in gonum's blas32, blas64, cblas64 and cblas128, and
// [LAPACK] in lapack64, through which mat does its work. It also makes dev the
// device of package fft/fourier.
//
// Calling undo restores what was installed before, and leaves dev open. lapack64
// cannot say what it holds, so it gets the LAPACK of an earlier Use that is
// still in force, or else gonum's own.
//
// gonum does not synchronise these settings, so call Use and undo while no
// other goroutine is using gonum: at start-up and on the way out.
func Use(dev *device.Device, opts ...Option) (undo func()) {
	s, d, c, z := blas32.Implementation(), blas64.Implementation(), cblas64.Implementation(), cblas128.Implementation()
	mode := modeFor(dev, opts)
	impl, solver := dropin.NewBLAS(dev, mode), dropin.NewLAPACK(dev, mode)
	install(impl, impl, impl, impl, solver)
	before := dropin.InUse.Swap(&dropin.Use{Device: dev, Mode: dropin.Mode(settingsOf(opts).mode), LAPACK: solver})
	return sync.OnceFunc(func() {
		var l lapack.Float64 = gonum.Implementation{}
		if before != nil {
			l = before.LAPACK
		}
		install(s, d, c, z, l)
		dropin.InUse.Store(before)
	})
}

func install(s blas.Float32, d blas.Float64, c blas.Complex64, z blas.Complex128, l lapack.Float64) {
	blas32.Use(s)
	blas64.Use(d)
	cblas64.Use(c)
	cblas128.Use(z)
	lapack64.Use(l)
}
