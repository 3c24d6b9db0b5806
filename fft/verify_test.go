package fft

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
	kernel "github.com/clnum/clnum/kernels/fft"
)

func TestVerifyTellsRightFromWrong(t *testing.T) {
	const typ = kernels.Complex64
	dev := devtest.Engine(devtest.OpenCL(t, devtest.Force(kernel.Family, "registers")))
	choices, err := dev.Choices(kernel.Family, typ)
	require.NoError(t, err)
	tables := newTables(dev, typ)
	defer tables.close()

	for _, c := range []struct {
		in, out kernel.Step
		broken  bool
	}{
		{in: kernel.Weigh, out: kernel.Twiddle},
		{out: kernel.Weigh},
		{broken: true},
	} {
		l := link{Pass: kernel.Pass{
			Length: 64, Counts: [...]int{100, 3, 1, 1},
			In: kernel.End{Stride: 100, Step: c.in}, Out: kernel.End{Stride: 1, Step: c.out},
		}}
		k, err := kernel.NewVariant(dev.Target, typ, &choices[0]).Kernel(&l.Pass)
		require.NoError(t, err)
		if c.broken {
			k.Program.Source = strings.Replace(k.Program.Source, "(a.im, -a.re)", "(-a.im, a.re)", 1)
		}
		ready, err := newLaunch(&tables, l, &k)
		require.NoError(t, err)

		if err = verify(dev, typ, ready, k.Program); c.broken {
			require.ErrorContains(t, err, "fails its check")
		} else {
			require.NoError(t, err)
		}
		launches := dev.Launches.Load()
		require.Equal(t, err, verify(dev, typ, ready, k.Program))
		require.Equal(t, launches, dev.Launches.Load(), "the verdict is kept")
	}
}
