//go:build linux || darwin

package cl_test

import (
	"os"
	"os/signal"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
)

// Variables, so that the compiler cannot see the faults coming.
var (
	nowhere *int
	zero    int
)

func requireGoHandlesSignals(t *testing.T, interrupts <-chan os.Signal) {
	t.Helper()
	require.PanicsWithError(t, "runtime error: invalid memory address or nil pointer dereference", func() { zero = *nowhere })
	require.PanicsWithError(t, "runtime error: integer divide by zero", func() { zero = 1 / zero })
	require.NoError(t, syscall.Kill(os.Getpid(), syscall.SIGINT))
	require.Equal(t, os.Interrupt, <-interrupts)
}

func notifyOfInterrupts() <-chan os.Signal {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	return interrupts
}

func TestGoKeepsItsSignalHandlers(t *testing.T) {
	if !devtest.IsChild() {
		devtest.Selector(t)
	}
	// Every cache is off, so that the drivers start their compilers.
	devtest.Alone(t, func() {
		interrupts := notifyOfInterrupts()
		device.List()
		requireGoHandlesSignals(t, interrupts)
		devtest.EachOpenCL(t, func(t *testing.T, which device.Option) {
			d := devtest.Open(t, which)
			requireGoHandlesSignals(t, interrupts)
			a := devtest.Upload(t, d.Stream(), []float32{1, 2, 3})
			require.Equal(t, []float32{3, 2, 1}, devtest.Download(t, d.Stream(), a.Reverse(0)))
			require.EqualValues(t, 1, d.Stats().Compiles)
			requireGoHandlesSignals(t, interrupts)
			require.NoError(t, d.Close())
			requireGoHandlesSignals(t, interrupts)
		})
	}, "CLNUM_CACHE=off", "POCL_KERNEL_CACHE=0", "CUDA_CACHE_DISABLE=1")
}

// This one needs no badly behaved driver: it does the damage itself.
func TestHeldSignalsArePutBack(t *testing.T) {
	devtest.Selector(t)
	devtest.Alone(t, func() {
		const segv = uintptr(syscall.SIGSEGV)
		interrupts := notifyOfInterrupts()
		var original cl.Action
		cl.Sigaction(segv, nil, &original)
		require.NotZero(t, original.Flags())
		for name, damage := range map[string]cl.Action{
			"another handler": {original[0] + 16}, "no handler": {}, "Go's handler without its flags": {original[0]},
		} {
			release := cl.HoldSignals()
			cl.Sigaction(segv, &damage, nil)
			release()
			var now cl.Action
			cl.Sigaction(segv, nil, &now)
			require.Equal(t, original[0], now[0], name)
			require.Equal(t, original.Flags(), now.Flags()&original.Flags(), name)
			requireGoHandlesSignals(t, interrupts)
		}

		release := cl.HoldSignals()
		signal.Ignore(syscall.SIGUSR1)
		release()
		var now cl.Action
		cl.Sigaction(uintptr(syscall.SIGUSR1), nil, &now)
		require.EqualValues(t, 1, now[0], "what the program itself asks for meanwhile stays")
	})
}
