package random_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/random"
)

type number interface{ random.Float | random.Integer }

// filler is a distribution with its parameters.
type filler[T number] func(*random.Generator, *device.Stream, device.Array[T]) error

func bits[T random.Integer]() filler[T] { return (*random.Generator).Bits[T] }

func integers[T random.Integer](low, high T) filler[T] {
	return func(g *random.Generator, s *device.Stream, a device.Array[T]) error {
		return g.Integers(s, a, low, high)
	}
}

func poisson[T int32 | int64](mean float64) filler[T] {
	return func(g *random.Generator, s *device.Stream, a device.Array[T]) error { return g.Poisson(s, a, mean) }
}

func uniform[T random.Float](low, high T) filler[T] {
	return func(g *random.Generator, s *device.Stream, a device.Array[T]) error {
		return g.Uniform(s, a, low, high)
	}
}

func normal[T random.Float](mean, deviation T) filler[T] {
	return func(g *random.Generator, s *device.Stream, a device.Array[T]) error {
		return g.Normal(s, a, mean, deviation)
	}
}

func logNormal[T random.Float](mean, deviation T) filler[T] {
	return func(g *random.Generator, s *device.Stream, a device.Array[T]) error {
		return g.LogNormal(s, a, mean, deviation)
	}
}

func exponential[T random.Float](rate T) filler[T] {
	return func(g *random.Generator, s *device.Stream, a device.Array[T]) error { return g.Exponential(s, a, rate) }
}

// draw fills n elements that follow `offset` guard cells, and requires those and the ones after them to be intact.
func (fill filler[T]) draw(t *testing.T, d *device.Device, g *random.Generator, offset, n int) []T {
	t.Helper()
	const guard, after = 77, 40
	whole := devtest.Upload(t, d.Stream(), slices.Repeat([]T{guard}, offset+n+after))
	defer whole.Close()
	devtest.RanKernel(t, d, func() error { return fill(g, d.Stream(), whole.Slice(0, offset, offset+n)) })
	all := devtest.Download(t, d.Stream(), whole)
	require.Equal(t, slices.Repeat([]T{guard}, offset+after), slices.Concat(all[:offset], all[offset+n:]))
	return all[offset : offset+n]
}

func host(t *testing.T) *device.Device { return devtest.Open(t, device.Select("host")) }

func at(seed, position uint64) *random.Generator {
	g := random.New(seed).Sequence(^seed)
	g.Skip(position)
	return g
}

func variants[T number](t *testing.T, test func(*testing.T, *device.Device)) {
	devtest.Variants(t, kernels.Random, kernels.TypeOf[T]().Real(), func(t *testing.T, d *device.Device, variant string) {
		test(t, d)
		require.Equal(t, variant, devtest.LastVariant(d.Stream()))
	})
}

// matchesHost requires every variant to give the host's numbers, within some roundings of 1+|x|, wherever the array and the words start.
func (fill filler[T]) matchesHost(t *testing.T, roundings float64) {
	reference := host(t)
	variants[T](t, func(t *testing.T, d *device.Device) {
		rng := rand.New(rand.NewPCG(1, 2))
		for i, n := range []int{1, 2, 3, 4, 5, 15, 16, 17, 31, 32, 33, 511, 512, 513, 1023, 1024, 1025, 40_000, 70_001} {
			// The counter carries into its second word, or wraps, within the longer arrays.
			seed, position := rng.Uint64(), []uint64{0, 1<<34 - 20, 1<<64 - 20}[i%3]+uint64(i/2%4)
			g, h := at(seed, position), at(seed, position)
			got, want := fill.draw(t, d, g, i%5, n), fill.draw(t, reference, h, 0, n)
			require.Equal(t, h.Position(), g.Position())
			for k := range want {
				tolerance := roundings * kernels.TypeOf[T]().Roundoff() * (1 + math.Abs(float64(want[k])))
				if got[k] != want[k] && !(math.Abs(float64(got[k])-float64(want[k])) < tolerance) {
					require.Failf(t, "the numbers differ", "element %d of %d is %v, and %v on the host", k, n, got[k], want[k])
				}
			}
		}
	})
}

func TestIntegersAreTheSameEverywhere(t *testing.T) {
	bits[uint8]().matchesHost(t, 0)
	bits[int32]().matchesHost(t, 0)
	bits[uint64]().matchesHost(t, 0)
	integers[int8](-128, 127).matchesHost(t, 0)
	integers[uint16](3, 1000).matchesHost(t, 0)
	integers[int32](-1<<30, 1<<30+1).matchesHost(t, 0) // Half of all words are refused.
	integers[int64](-1<<62, 1<<62+1).matchesHost(t, 0)
	integers[uint64](5, 6).matchesHost(t, 0)
	poisson[int32](3.5).matchesHost(t, 0)
	poisson[int64](1e6).matchesHost(t, 0)
}

func realsMatch[T random.Float](t *testing.T) {
	uniform[T](0, 1).matchesHost(t, 0)
	uniform[T](-0.3, 17.1).matchesHost(t, 0)
	normal[T](0.5, 1).matchesHost(t, 32)
	logNormal[T](0.1, 0.5).matchesHost(t, 32)
	exponential[T](0.7).matchesHost(t, 16)
}

func TestRealsAreTheSameEverywhere(t *testing.T) {
	t.Run("float32", realsMatch[float32])
	t.Run("float64", realsMatch[float64])
}

func TestBitsStartWithTheKnownAnswer(t *testing.T) {
	variants[uint32](t, func(t *testing.T, d *device.Device) {
		require.Equal(t, []uint32{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}, bits[uint32]().draw(t, d, new(random.Generator), 0, 4))
	})
}

func TestSourceGivesTheSameStream(t *testing.T) {
	variants[float64](t, func(t *testing.T, d *device.Device) {
		g, rng := at(7, 1), rand.New(at(7, 1))
		for _, word := range bits[uint64]().draw(t, d, g, 0, 101) {
			require.Equal(t, rng.Uint64(), word)
		}
		for _, u := range uniform(0.0, 1).draw(t, d, g, 0, 101) {
			require.Equal(t, rng.Float64(), u)
		}
	})
}

// continues requires pieces to join up, and a skip to land where the first piece ends.
func (fill filler[T]) continues(t *testing.T, first int, words uint64) {
	variants[T](t, func(t *testing.T, d *device.Device) {
		whole, g := fill.draw(t, d, at(3, 0), 0, first+50), at(3, 0)
		require.Equal(t, whole, slices.Concat(fill.draw(t, d, g, 0, first), fill.draw(t, d, g, 0, 50)))
		require.Equal(t, whole[first:], fill.draw(t, d, at(3, words), 0, 50))
	})
}

func TestCallsContinueTheStream(t *testing.T) {
	uniform[float32](0, 1).continues(t, 7, 7)
	exponential(2.0).continues(t, 7, 14)
	normal[float32](0, 1).continues(t, 6, 6)
	integers[uint32](0, 1<<31+1).continues(t, 5, 5)
	poisson[int32](9).continues(t, 5, 10)

	g := at(3, 1)
	normal(0.0, 1).draw(t, host(t), g, 0, 3)
	require.EqualValues(t, 12, g.Position(), "pairs of float64 normals are whole blocks")
}

func TestConcurrentCallsShareNoWords(t *testing.T) {
	variants[uint64](t, func(t *testing.T, d *device.Device) {
		const workers, each = 8, 100
		g, s := random.New(5), d.Stream()
		a := devtest.Upload(t, s, make([]uint64, workers*each), workers, each)
		var group sync.WaitGroup
		for i := range workers {
			group.Go(func() { assert.NoError(t, g.Bits(s, a.Index(0, i))) })
		}
		group.Wait()
		require.ElementsMatch(t, bits[uint64]().draw(t, d, random.New(5), 0, workers*each), devtest.Download(t, s, a))
	})
}

func TestViewsAreFilledInRowMajorOrder(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		fill, s := uniform[float32](0, 1), d.Stream()
		for _, layout := range []devtest.Layout{{Pad: 3}, {Gap: 1, Reverse: []int{0}}, {Order: []int{2, 0, 1}}} {
			a := devtest.NewGuarded[float32](t, s, nil, layout, 3, 5, 7)
			require.NoError(t, fill(random.New(1), s, a.Array))
			require.Equal(t, fill.draw(t, d, random.New(1), 0, a.Len()), a.Result(t, s))
		}
		g := at(1, 1)
		require.NoError(t, g.Normal(s, devtest.Upload(t, s, []float32{}, 4, 0), 0, 1))
		require.EqualValues(t, 1, g.Position(), "an empty array takes no words")
	})
}

// follows holds a sample to Kolmogorov and Smirnov's test at a level of 0.001, and its neighbours to no correlation.
// The host serves, since the devices match it.
func (fill filler[T]) follows(t *testing.T, cdf func(float64) float64) {
	t.Helper()
	const n = 100_000
	sample := make([]float64, n)
	for i, x := range fill.draw(t, host(t), random.New(11), 0, n) {
		sample[i] = float64(x)
	}
	require.Less(t, math.Abs(stat.Correlation(sample[1:], sample[:n-1], nil)), 4/math.Sqrt(n))
	slices.Sort(sample)
	worst := 0.0
	for i, x := range sample {
		if i == n-1 || sample[i+1] != x {
			worst = max(worst, math.Abs(cdf(x)-float64(i+1)/n))
		}
	}
	require.Less(t, worst, 1.95/math.Sqrt(n))
}

func realsFollow[T random.Float](t *testing.T) {
	uniform[T](-2, 5).follows(t, distuv.Uniform{Min: -2, Max: 5}.CDF)
	normal[T](3, 2).follows(t, distuv.Normal{Mu: 3, Sigma: 2}.CDF)
	logNormal[T](1, 0.5).follows(t, distuv.LogNormal{Mu: 1, Sigma: 0.5}.CDF)
	exponential[T](4).follows(t, distuv.Exponential{Rate: 4}.CDF)
}

func TestSamplesFollowTheirDistributions(t *testing.T) {
	t.Run("float32", realsFollow[float32])
	t.Run("float64", realsFollow[float64])
	integers[int32](-3, 4).follows(t, func(x float64) float64 { return (x + 4) / 7 })
	for _, mean := range []float64{0.05, 4, 300} {
		poisson[int32](mean).follows(t, distuv.Poisson{Lambda: mean}.CDF)
	}
	poisson[int32](random.MaxPoissonMean).follows(t, distuv.Normal{Mu: random.MaxPoissonMean, Sigma: 1 << 15}.CDF)
}

// Without retries, half of the integers below 3·2^30 or 3·2^62 would be multiples of 3.
func unbiased[T uint32 | uint64](t *testing.T, high T) {
	const n = 30_000
	sample := integers(0, high).draw(t, host(t), random.New(2), 0, n)
	require.InDelta(t, n/3, len(slices.DeleteFunc(sample, func(x T) bool { return x%3 != 0 })), 400)
}

func TestIntegersAreUnbiased(t *testing.T) {
	unbiased[uint32](t, 3<<30)
	unbiased[uint64](t, 3<<62)
}

func TestNarrowDistributionsKeepTheirBounds(t *testing.T) {
	variants[float32](t, func(t *testing.T, d *device.Device) {
		g := random.New(4)
		require.Equal(t, slices.Repeat([]float32{1}, 99), uniform(1, math.Nextafter32(1, 2)).draw(t, d, g, 0, 99))
		require.Equal(t, slices.Repeat([]float32{3}, 99), normal[float32](3, 0).draw(t, d, g, 0, 99))
		require.Equal(t, make([]int32, 99), poisson[int32](0).draw(t, d, g, 0, 99))
	})
}

func TestNewParametersCostNoBuildsAndARepeatedMeanNoUpload(t *testing.T) {
	variants[int32](t, func(t *testing.T, d *device.Device) {
		g, s := random.New(1), d.Stream()
		a := devtest.Upload(t, s, make([]int32, 9))
		require.NoError(t, g.Poisson(s, a, 12.5))
		before := d.Stats()
		require.NoError(t, g.Integers(s, a, -7, 99))
		require.NoError(t, g.Poisson(s, a, 12.5))
		require.Equal(t, before.Compiles, d.Stats().Compiles)
		require.Equal(t, before.BytesUp, d.Stats().BytesUp)
	})
}

func TestADeviceWithoutFloat64MakesAllElse(t *testing.T) {
	d := devtest.OpenCL(t, devtest.Pose(func(t *kernels.Target) {
		devtest.SmallGPU(t)
		t.Float64, t.MaxGroup, t.LocalMemory = false, 64, 16<<10
	}))
	fill := poisson[int64](20)
	require.Equal(t, fill.draw(t, host(t), random.New(1), 0, 999), fill.draw(t, d, random.New(1), 0, 999))
}

func TestRefusalsChangeNothing(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s, g, nan, inf := d.Stream(), random.New(1), float32(math.NaN()), float32(math.Inf(1))
		x, k := devtest.Upload(t, s, []float32{1, 2}), devtest.Upload(t, s, []int32{1, 2})
		closed := devtest.Upload(t, s, []int32{1})
		require.NoError(t, closed.Close())
		for _, c := range []struct {
			err  error
			text string
		}{
			{g.Uniform(s, x, 1, 1), "random.Uniform: low and high"},
			{g.Uniform(s, x, nan, 1), "low and high"},
			{g.Uniform(s, x, -3e38, 3e38), "finite"},
			{g.Normal(s, x, inf, 1), "random.Normal: mean"},
			{g.LogNormal(s, x, 0, -1), "random.LogNormal: deviation"},
			{g.Normal(s, x, 0, nan), "deviation"},
			{g.Exponential(s, x, 0), "rate"},
			{g.Exponential(s, x, inf), "rate"},
			{g.Integers(s, k, 2, 2), "low and high"},
			{g.Poisson(s, k, -1), "mean"},
			{g.Poisson(s, k, math.NaN()), "mean"},
			{g.Poisson(s, k, 1e300), "mean"},
			{g.Bits(s, k.Broadcast(2, 2)), "dst"},
			{g.Bits(s, k.Slice(0, 0, 3)), "dst"},
			{g.Bits(s, closed), "dst"},
			{g.Bits(s, device.Array[int8]{}), "dst"},
			{g.Bits(host(t).Stream(), k), "another device"},
			{g.Bits(nil, k), "stream is nil"},
			{(*random.Generator)(nil).Bits(s, k), "generator is nil"},
		} {
			require.ErrorContains(t, c.err, c.text)
		}
		require.Zero(t, g.Position())
		require.Equal(t, []float32{1, 2}, devtest.Download(t, s, x))
		require.Equal(t, []int32{1, 2}, devtest.Download(t, s, k))
	})
}
