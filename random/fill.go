package random

import (
	"errors"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// op is a distribution of draw.cl.
type op int

const (
	opBits op = iota
	opBounded
	opPoisson
	opUniform
	opExponential
	opNormal
	opLogNormal
)

// law is a distribution with its parameters, which have passed their checks.
type law struct {
	op                    op
	shift, scale, largest float64        // Each is exact in the array's type.
	low, count, threshold uint64         // Of the integers that can occur.
	mean                  float64        // Of Poisson counts, from which poissonLaw finds the rest.
	steps                 *engine.Buffer // See poissonSteps.
}

// job is the filling of a contiguous array that is not empty.
type job struct {
	law
	g     *Generator
	dst   engine.View
	words int // For each element.
}

func refusal(routine string, err error) error { return engine.Refusal("random", routine, err) }

func (g *Generator) fill[T Float | Integer](routine string, stream *device.Stream, dst device.Array[T], l law) error {
	if g == nil {
		return refusal(routine, errors.New("the generator is nil"))
	}
	s, operands := (*engine.Stream)(stream), []args.Array{args.Out("dst", dst, "")}
	defer args.Begin(s, "random", routine, operands)()
	if _, err := args.Check(s, operands, false); err != nil || dst.Len() == 0 {
		return refusal(routine, err)
	}
	view := operands[0].View
	j := job{law: l, g: g, dst: view, words: 1}
	if view.Buf.Type.Size() == 8 || l.op == opPoisson {
		j.words = 2
	}
	var err error
	if l.op == opPoisson {
		if j.law, err = poissonLaw(s.Device(), l.mean); err != nil {
			return refusal(routine, err)
		}
	}
	if !view.Contiguous() {
		if j.dst, err = s.Alloc(view.Buf.Type, view.Dims()...); err != nil {
			return refusal(routine, err)
		}
		defer j.dst.Buf.Close()
	}
	if s.Device().IsHost() {
		err = j.onHost[T]()
	} else {
		err = j.launch(s)
	}
	if err == nil && j.dst.Buf != view.Buf {
		err = s.Copy(view, j.dst)
	}
	return s.Finish("random", routine, err)
}

// take moves the generator past the job's words, and returns where they start.
func (j *job) take() uint64 {
	unit := uint64(j.words)
	if j.op >= opNormal {
		unit *= 2
	}
	return j.g.take(uint64(j.dst.Len()*j.words), unit)
}

func (j *job) launch(s *engine.Stream) error {
	d, typ := s.Device(), j.dst.Buf.Type
	su, err := d.Suite(kernels.Random, typ.Real(), kernels.RandomProgram)
	if err != nil {
		return err
	}
	number := func(x float64) engine.Arg {
		if typ.IsDouble() {
			return engine.Value(x)
		}
		return engine.Value(float32(x))
	}
	position, n := j.take(), j.dst.Len()
	passed := int(position%4) / j.words
	runs := engine.CeilDiv((passed+n)*j.words, 4*su.Params["ITEMS"]*su.Params["LANES"])
	steps := min(engine.CeilDiv(runs, su.Params["fill"]*d.ComputeUnits), su.Params["each"])
	return su.Launch(s, "draw", engine.CeilDiv(runs, steps),
		engine.Out(j.dst.Buf), engine.Long(j.dst.Offset), engine.Long(n), engine.Int(typ.Size()), engine.Bool(j.words == 2), engine.Int(steps),
		engine.Value([4]int{int(j.g.seed), int(j.g.sequence), int(position / 4), passed}), engine.Int(int(j.op)),
		number(j.shift), number(j.scale), number(j.largest), engine.Value([4]int{int(j.low), int(j.count), int(j.threshold)}), engine.In(j.steps))
}
