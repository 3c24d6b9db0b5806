package fft

import (
	"math/cmplx"
	"runtime"
	"sync"

	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/internal/engine"
	kernel "github.com/clnum/clnum/kernels/fft"
)

// hostShare is the fewest elements that are worth a goroutine.
const hostShare = 1 << 13

// host is the backend of the host device, for data whose parts have type R. It transforms one signal at a time, in
// float64.
type host[R Real] struct {
	complexes map[int]dft.Transform // By length.
	reals     map[int]*dft.Real
	trigs     map[trigKey]*dft.Trig
}

type trigKey struct {
	kind dft.TrigKind
	n    int
}

func newHost[R Real]() *host[R] {
	return &host[R]{map[int]dft.Transform{}, map[int]*dft.Real{}, map[trigKey]*dft.Trig{}}
}

func (h *host[R]) close() {}

// hostMemory holds the parts of the elements of each store.
type hostMemory[R Real] [stores][]R

func (h *host[R]) prepare(j job, sched *schedule) error {
	bound := h.bind(j)
	sched.add("host", func(_ *engine.Stream, m *memory) (err error) {
		var data hostMemory[R]
		call := bound
		for _, d := range [...]*side{&call.in, &call.out, &call.filter} {
			if data[d.store], err = engine.HostData[R](m.buffers[d.store]); err != nil {
				return err
			}
			d.offset += m.bases[d.store] * 2 / j.Parts(d.Step)
		}
		call.run(&data)
		return nil
	})
	return nil
}

// hostJob is a job with the one transform that its kind needs.
type hostJob[R Real] struct {
	job
	complex dft.Transform
	real    *dft.Real
	trig    *dft.Trig
}

func (h *host[R]) bind(j job) hostJob[R] {
	b := hostJob[R]{job: j}
	switch {
	case j.overlapAdd:
	case j.Kind == kernel.Complex:
		b.complex = lookUp(h.complexes, j.Points, dft.New)
	case j.Kind == kernel.Fourier:
		b.real = lookUp(h.reals, j.Points, dft.NewReal)
	default:
		kind := dft.TrigKind{Type: 3, Sine: j.Sine, Ortho: j.Ortho}
		if j.in.Step == kernel.Samples {
			kind.Type = map[kernel.Kind]int{kernel.Type1: 1, kernel.Type2: 2, kernel.Type4: 4}[j.Kind]
		}
		b.trig = lookUp(h.trigs, trigKey{kind, j.Points}, func(k trigKey) *dft.Trig { return dft.NewTrig(k.kind, k.n) })
	}
	return b
}

func lookUp[K comparable, V any](made map[K]V, key K, build func(K) V) V {
	if _, ok := made[key]; !ok {
		made[key] = build(key)
	}
	return made[key]
}

func (j hostJob[R]) run(data *hostMemory[R]) {
	signals := j.signals()
	workers := max(1, min(runtime.GOMAXPROCS(0), signals, signals*max(j.Points, j.out.Bounds.Limit)/hostShare))
	share := func(worker int) {
		var samples []float64
		var bins []complex128
		if j.complex == nil {
			samples = make([]float64, j.Points)
		}
		if j.trig == nil {
			bins = make([]complex128, max(j.Points/2+1, j.Points-len(samples)))
		}
		for signal := worker * signals / workers; signal < (worker+1)*signals/workers; signal++ {
			in, out := j.line(data, &j.in, signal), j.line(data, &j.out, signal)
			if j.overlapAdd {
				j.addFrames(in, out)
			} else {
				j.transform(in, out, j.line(data, &j.filter, signal), samples, bins)
			}
		}
	}
	var group sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		group.Go(func() { share(worker) })
	}
	share(0)
	group.Wait()
}

func (j *hostJob[R]) transform(in, out, filter line[R], samples []float64, bins []complex128) {
	if in.parts == 1 {
		in.readReals(samples)
	} else {
		in.readComplex(bins)
	}
	switch {
	case j.trig != nil:
		j.trig.Transform(samples)
	case j.complex != nil:
		if j.complex.Forward(bins); j.filtered() {
			for k, z := range bins {
				bins[k] = cmplx.Conj(z) * filter.complexAt(k)
			}
			j.complex.Forward(bins)
		}
	default:
		j.transformReal(filter, samples, bins)
	}
	if out.parts == 1 {
		out.writeReals(samples, j.scale)
	} else {
		out.writeComplex(bins, j.scale)
	}
}

func (j *hostJob[R]) transformReal(filter line[R], samples []float64, bins []complex128) {
	for t, weight := range j.window {
		samples[t] *= weight
	}
	if j.in.Step == kernel.Samples {
		j.real.Forward(bins, samples)
	}
	if j.filtered() {
		for k := range bins {
			bins[k] *= cmplx.Conj(filter.complexAt(k))
		}
	}
	if j.out.Step == kernel.Samples {
		j.real.Inverse(samples, bins)
	}
}

// addFrames is overlap_add of sweep.cl.
func (j *hostJob[R]) addFrames(in, out line[R]) {
	for e := range j.out.Bounds.Limit {
		t := j.origin + e
		var sum, weight float64
		for f := min(t/j.slide, j.in.Bounds.Limit/j.Points-1); f >= 0 && t-f*j.slide < j.Points; f-- {
			i := t - f*j.slide
			sum += j.window[i] * float64(in.data[in.at+f*j.Points+i])
			weight += j.window[i] * j.window[i]
		}
		if out.data[out.at+e*out.stride] = 0; weight > 0 {
			out.data[out.at+e*out.stride] = R(sum / weight * j.scale)
		}
	}
}
