package bench

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/clnum/clnum/bench/internal/peer"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/random"
)

var randomKit = kit{
	family: "random numbers", routines: randomRoutines(), peer: "cuRAND",
	checks: []string{
		"randbits/4099", "randint/4099/views", "poisson/4099",
		"suniform/70001", "snormal/4099/views", "slognormal/4099", "sexponential/4099",
		"duniform/4099/views", "dnormal/70001", "dlognormal/4099", "dexponential/4099",
	},
	timed: func(t kernels.Target) (usual, more []string) {
		n := 1 << 22
		if t.Tier() == kernels.DiscreteGPU {
			n = 1 << 26
		}
		var names []string
		for _, name := range []string{"suniform", "snormal", "duniform", "dnormal", "slognormal", "sexponential", "randbits", "randint", "poisson"} {
			names = append(names, fmt.Sprintf("%s/%d", name, n))
		}
		return names[:2], names[2:]
	},
}

// sampler is a distribution of package random, with fixed parameters.
type sampler[T random.Float | int32 | uint32] struct {
	fill  func(*random.Generator, *device.Stream, device.Array[T]) error
	plain func(*rand.Rand, []T) // A whole loop, so that no call through a pointer slows each number.
	peer  *peer.Random          // Without its type and count.
	law   interface {
		Mean() float64
		StdDev() float64
	}
	words     int     // That an element takes, if more than it holds.
	roundings float64 // Within which a device agrees with the host, relative to 1+|x|.
}

func randomRoutines() map[string]routine {
	const sides, mean = 1000, 10.0
	all := map[string]routine{
		"randbits": sampler[uint32]{
			fill: (*random.Generator).Bits[uint32], peer: &peer.Random{}, law: distuv.Uniform{Max: 1 << 32},
			plain: func(r *rand.Rand, x []uint32) {
				for i := range x {
					x[i] = r.Uint32()
				}
			},
		}.routine(),
		"randint": sampler[int32]{
			fill: func(g *random.Generator, s *device.Stream, x device.Array[int32]) error {
				return g.Integers(s, x, 0, sides)
			},
			law: distuv.Uniform{Min: -0.5, Max: sides - 0.5},
			plain: func(r *rand.Rand, x []int32) {
				for i := range x {
					x[i] = r.Int32N(sides)
				}
			},
		}.routine(),
		"poisson": sampler[int32]{
			fill: func(g *random.Generator, s *device.Stream, x device.Array[int32]) error { return g.Poisson(s, x, mean) },
			peer: &peer.Random{Name: "Poisson", Parameters: []any{mean}}, law: distuv.Poisson{Lambda: mean}, words: 2,
			plain: func(r *rand.Rand, x []int32) {
				law := distuv.Poisson{Lambda: mean, Src: r}
				for i := range x {
					x[i] = int32(law.Rand())
				}
			},
		}.routine(),
	}
	addContinuous[float32](all, "s")
	addContinuous[float64](all, "d")
	return all
}

func addContinuous[T random.Float](all map[string]routine, prefix string) {
	all[prefix+"uniform"] = sampler[T]{
		fill: func(g *random.Generator, s *device.Stream, x device.Array[T]) error { return g.Uniform(s, x, 0, 1) },
		peer: &peer.Random{Name: "Uniform"}, law: distuv.UnitUniform,
		plain: func(r *rand.Rand, x []T) {
			for i := range x {
				x[i] = T(r.Float64())
			}
		},
	}.routine()
	all[prefix+"normal"] = sampler[T]{
		fill: func(g *random.Generator, s *device.Stream, x device.Array[T]) error { return g.Normal(s, x, 0, 1) },
		peer: &peer.Random{Name: "Normal", Parameters: []any{T(0), T(1)}}, law: distuv.UnitNormal, roundings: 32,
		plain: func(r *rand.Rand, x []T) {
			for i := range x {
				x[i] = T(r.NormFloat64())
			}
		},
	}.routine()
	all[prefix+"lognormal"] = sampler[T]{
		fill: func(g *random.Generator, s *device.Stream, x device.Array[T]) error { return g.LogNormal(s, x, 0, 0.5) },
		peer: &peer.Random{Name: "LogNormal", Parameters: []any{T(0), T(0.5)}}, law: distuv.LogNormal{Sigma: 0.5}, roundings: 32,
		plain: func(r *rand.Rand, x []T) {
			for i := range x {
				x[i] = T(math.Exp(0.5 * r.NormFloat64()))
			}
		},
	}.routine()
	all[prefix+"exponential"] = sampler[T]{
		fill: func(g *random.Generator, s *device.Stream, x device.Array[T]) error { return g.Exponential(s, x, 1) },
		law:  distuv.Exponential{Rate: 1}, roundings: 16,
		plain: func(r *rand.Rand, x []T) {
			for i := range x {
				x[i] = T(r.ExpFloat64())
			}
		},
	}.routine()
}

const randomSeed = 0x5EED_0000_0001

func (m sampler[T]) routine() routine {
	return routine{family: kernels.Random, options: []string{viewsOption}, describe: func(s spec) (*problem, error) {
		if len(s.sizes) != 1 {
			return nil, errors.New("its sizes are N")
		}
		out := operand{kernels.TypeOf[T](), s.sizes}
		p := &problem{operands: []operand{out}, work: float64(out.bytes()), unit: bandwidthUnit, judge: m.judge, judgeRival: m.judgeMoments}
		p.onDevice = func(s *device.Stream, v []engine.View) (call, release func() error, err error) {
			return func() error { return m.fill(random.New(randomSeed), s, args.Typed[T](v[0])) }, nil, nil
		}
		p.plain = func(d data) func() {
			r := rand.New(rand.NewPCG(randomSeed, 0))
			return func() { m.plain(r, values[T](d[0])) }
		}
		if m.peer != nil {
			p.peer = peer.Random{Name: m.peer.Name, Type: out.typ, N: s.sizes[0], Parameters: m.peer.Parameters}
		}
		return p, nil
	}}
}

// judge compares runs of a result, the first and the last among them, with what the host device makes there.
func (m sampler[T]) judge(_ data, result []byte) Accuracy {
	const runs, length = 32, 4096
	host, err := device.Open(device.Select("host"))
	if err != nil {
		return Accuracy{fault: err}
	}
	defer host.Close()
	got, s := values[T](result), host.Stream()
	var t tally
	for run := range runs {
		from := max(len(got)-length+1, 0) * run / (runs - 1) &^ 1 // Normal numbers come in pairs.
		want := make([]T, min(length+1, len(got)-from))
		a, err := device.New[T](s, len(want))
		g := random.New(randomSeed)
		g.Skip(uint64(from * max(kernels.TypeOf[T]().Size()/4, m.words)))
		if err := errors.Join(err, m.fill(g, s, a), a.Download(s, want), a.Close()); err != nil {
			return Accuracy{fault: err}
		}
		for i, x := range want {
			miss := math.Abs(float64(got[from+i]) - float64(x))
			t = tally{math.Hypot(t.miss, miss), math.Hypot(t.norm, float64(x)), max(t.worst, miss/(1+math.Abs(float64(x))))}
		}
	}
	return accuracyOf([]tally{t}, m.roundings*kernels.TypeOf[T]().Roundoff())
}

// judgeMoments is for another generator. It compares the mean and the deviation of the last numbers with the distribution's.
func (m sampler[T]) judgeMoments(_ data, result []byte) Accuracy {
	got := values[T](result)
	sample := make([]float64, min(len(got), 1<<16))
	for i, x := range got[len(got)-len(sample):] {
		sample[i] = float64(x)
	}
	mean, deviation := stat.PopMeanStdDev(sample, nil)
	miss := Number(max(math.Abs(mean-m.law.Mean()), math.Abs(deviation-m.law.StdDev())) / m.law.StdDev())
	return Accuracy{Worst: miss, Bound: Number(8 / math.Sqrt(float64(len(sample))))}
}
