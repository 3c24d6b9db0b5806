package fft

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/dft"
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
		kind     kernel.Kind
		in, out  kernel.Step
		filtered bool
		broken   bool
	}{
		{in: kernel.Weigh, out: kernel.Twiddle},
		{in: kernel.Weigh, out: kernel.Weigh, filtered: true},
		{out: kernel.Twiddle, filtered: true},
		{kind: kernel.Fourier, in: kernel.Samples, out: kernel.Bins},
		{kind: kernel.Fourier, in: kernel.Samples, out: kernel.Twiddle},
		{kind: kernel.Type2, in: kernel.Bins, out: kernel.Samples, broken: true},
	} {
		j := job{
			Kind: c.kind, Points: 64, rank: 2, axis: 1, shape: perAxis{100},
			in: side{strides: perAxis{1, 100}}.with(c.in), out: side{strides: perAxis{64, 1}}.with(c.out),
		}
		if c.filtered {
			j.filter.Step = kernel.Weigh
		}
		if c.kind == kernel.Fourier && c.out == kernel.Twiddle { // The first pass of a long transform of odd length.
			j.Points, j.out.Bounds.Limit = 15, 8
		}
		l := j.whole()
		k, err := kernel.NewVariant(dev.Target, typ, &choices[0]).Kernel(&l.Pass)
		require.NoError(t, err)
		if c.broken {
			k.Program.Source = strings.Replace(k.Program.Source, "(a.im, -a.re)", "(-a.im, a.re)", 1)
		}
		ready, err := newLaunch(&tables, l, &k)
		require.NoError(t, err)

		if err = verify(dev, ready, k.Program); c.broken {
			require.ErrorContains(t, err, "fails its check")
		} else {
			require.NoError(t, err)
		}
		launches := dev.Launches.Load()
		require.Equal(t, err, verify(dev, ready, k.Program))
		require.Equal(t, launches, dev.Launches.Load(), "the verdict is kept")
	}
}

// A row whose kernel fails its check gives way with only a warning, so this asks the best row itself. On a GPU that is
// the kernel which large jobs get.
func TestBestRowTakesRaderAndPassesItsCheck(t *testing.T) {
	const p, batch = 1009, 8192
	dev := devtest.Engine(devtest.OpenCL(t, devtest.Force(kernel.Family, "registers")))
	for _, typ := range []kernels.Type{kernels.Complex64, kernels.Complex128} {
		if dev.Supports(typ) != nil {
			continue
		}
		choices, err := dev.Choices(kernel.Family, typ)
		require.NoError(t, err)
		rows := perAxis{p, 1}
		j := job{
			Points: p, rank: 2, axis: 1, shape: perAxis{batch}, scale: 1,
			in: side{store: source, strides: rows}, out: side{store: destination, strides: rows},
		}
		best := slices.IndexFunc(choices, func(c kernels.Choice) bool { return c.Covers(j.tuningShape()) })
		v := kernel.NewVariant(dev.Target, typ, &choices[best])
		links := j.chain(v)
		require.Len(t, links, 1)
		require.True(t, links[0].Permuted())

		tables := newTables(dev, typ)
		t.Cleanup(tables.close)
		k, err := v.Kernel(&links[0].Pass)
		require.NoError(t, err)
		ready, err := newLaunch(&tables, links[0], &k)
		require.NoError(t, err)
		require.NoError(t, knownAnswer(dev, ready))
		ready.values[outTable] = ready.values[inTable]
		require.ErrorContains(t, knownAnswer(dev, ready), "its error is")
	}
}

func TestKnownAnswerOfRealTransformsAroundAPass(t *testing.T) {
	const typ = kernels.Complex64
	dev := devtest.Engine(devtest.OpenCL(t, devtest.Force(kernel.Family, "registers")))
	choices, err := dev.Choices(kernel.Family, typ)
	require.NoError(t, err)
	v, p := kernel.NewVariant(dev.Target, typ, &choices[0]), newScheduler(dev, typ)
	defer p.close()
	rows := func(n int, in, out kernel.Step) job {
		d := side{strides: perAxis{n, 1}}
		return job{Kind: kernel.Fourier, Points: n, rank: 2, axis: 1, shape: perAxis{100}, in: d.with(in), out: d.with(out)}
	}
	for _, l := range []link{rows(51, kernel.Samples, kernel.Bins).bluestein(), rows(37, kernel.Bins, kernel.Samples).rader()} {
		ready, err := p.build(l, v)
		require.NoError(t, err)
		require.NoError(t, knownAnswer(dev, ready))
		ready.values[filterTable], err = p.ofStep(tableKey{kind: allRoots, roots: dft.Circle(l.Points)}, nil)
		require.NoError(t, err)
		require.ErrorContains(t, knownAnswer(dev, ready), "its error is")
	}
}

func TestKnownAnswerOfChainedPasses(t *testing.T) {
	const typ, n = kernels.Complex64, 32 * 32
	dev := devtest.Engine(devtest.OpenCL(t))
	row := kernels.Choice{Variant: "registers", Params: kernels.Params{
		"RADIX": 8, "ROUNDS": 1, "ITEMS": 32, "LONGEST": 32, "ACROSS": 32, "WIDTH": 32, "TILE": 256, "PARTS": 1, "LAG_KIB": 64,
	}}
	if err := kernel.Family.Check(dev.Target, typ, row.Variant, row.Params); err != nil {
		t.Skip(err)
	}
	line := side{strides: perAxis{1}}
	j := job{Points: n, rank: 1, in: line, out: line, scale: 1}
	p := newScheduler(dev, typ)
	defer p.close()
	ready, err := p.build(j.chained(), kernel.NewVariant(dev.Target, typ, &row))
	require.NoError(t, err)
	require.NoError(t, knownAnswer(dev, ready))
	ready.values[outTable], err = p.ofStep(tableKey{kind: allRoots, roots: dft.Circle(n)}, nil)
	require.NoError(t, err)
	require.ErrorContains(t, knownAnswer(dev, ready), "its error is")
}
