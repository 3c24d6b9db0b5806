package bench

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/clnum/clnum/array"
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// columnsOption makes a sum or a scan run down the columns of a matrix, and not along its rows.
const columnsOption = "columns"

var arrayKit = kit{
	family: "array",
	routines: map[string]routine{
		"sfused":     {kernels.Array, []string{viewsOption}, describeFused},
		"sreduce":    {kernels.Array, []string{columnsOption, viewsOption}, describeReduce},
		"scumsum":    {kernels.Array, []string{columnsOption, viewsOption}, describeCumSum},
		"sgather":    {kernels.Array, []string{viewsOption}, ofVector(describeGather)},
		"sscatter":   {kernels.Array, []string{viewsOption}, ofVector(describeScatter)},
		"sfilter":    {kernels.Array, []string{viewsOption}, ofVector(describeFilter)},
		"shistogram": {kernels.Array, []string{viewsOption}, ofVector(describeBins)},
		"isort":      {kernels.Sort, []string{viewsOption}, ofVector(describeSort)},
		"sargsort":   {kernels.Sort, []string{viewsOption}, ofVector(describeArgSort)},
	},
	checks: []string{
		"sfused/67x2049/views", "sreduce/3x140001", "sreduce/2100x67/columns", "scumsum/3x140001", "scumsum/2100x67/columns",
		"sgather/4099", "sscatter/4099", "sfilter/140001", "shistogram/140001", "isort/140001", "sargsort/7681",
	},
	timed: func(t kernels.Target) (usual, more []string) {
		n := scaleOf(t).vectorBytes / kernels.Float32.Size()
		for _, name := range []string{"scumsum", "isort", "sargsort", "sgather", "sscatter", "sfilter", "shistogram"} {
			more = append(more, fmt.Sprint(name, "/", n))
		}
		matrix := fmt.Sprintf("/%dx4096", n/4096)
		return []string{fmt.Sprint("sfused/", n), fmt.Sprint("sreduce/", n)},
			append(more, "sreduce"+matrix, "sreduce"+matrix+"/columns", "scumsum"+matrix+"/columns")
	},
}

func ofVector(describe func(spec, int) *problem) func(spec) (*problem, error) {
	return func(s spec) (*problem, error) {
		if len(s.sizes) != 1 {
			return nil, errors.New("its size is N")
		}
		return describe(s, s.sizes[0]), nil
	}
}

func floatsOf(v engine.View) array.Expr[float32] { return array.Of(args.Typed[float32](v)) }

// describeFused is five operations on two arrays and two constants.
func describeFused(s spec) (*problem, error) {
	const a, b = 3, 7
	if len(s.sizes) > 2 {
		return nil, errMatrixSizes
	}
	each := operand{kernels.Float32, s.sizes}
	return streaming(func(s *device.Stream, v []engine.View) error {
		x, y := floatsOf(v[0]), floatsOf(v[1])
		return array.Assign(s, args.Typed[float32](v[2]), x.Scale(a).Add(y).Mul(x.Sub(y)).Offset(b))
	}, func(d data) {
		y, z := values[float32](d[1]), values[float32](d[2])
		for i, x := range values[float32](d[0]) {
			z[i] = (x*a+y[i])*(x-y[i]) + b
		}
	}, each, each, each), nil
}

var errMatrixSizes = errors.New("its sizes are N or MxN")

// sumShape returns the matrix of a sum or a scan, and the axis that it runs along.
func sumShape(s spec) (shape []int, axis int, err error) {
	if len(s.sizes) > 2 {
		return nil, 0, errMatrixSizes
	}
	if !s.has(columnsOption) {
		axis = 1
	}
	return append([]int{1}, s.sizes...)[len(s.sizes)-1:], axis, nil
}

func describeReduce(s spec) (*problem, error) {
	shape, axis, err := sumShape(s)
	if err != nil {
		return nil, err
	}
	return streaming(func(s *device.Stream, v []engine.View) error {
		return array.Sum(s, args.Typed[float32](v[1]), floatsOf(v[0]), axis)
	}, func(d data) {
		sums := values[float32](d[1])
		clear(sums)
		for i := range shape[0] {
			row := values[float32](d[0])[i*shape[1]:][:shape[1]]
			if axis == 0 {
				addRows(sums, sums, row)
				continue
			}
			var sum float32
			for _, x := range row {
				sum += x
			}
			sums[i] = sum
		}
	}, operand{kernels.Float32, shape}, operand{kernels.Float32, []int{shape[1-axis]}}), nil
}

func addRows(dst, a, b []float32) {
	for j := range dst {
		dst[j] = a[j] + b[j]
	}
}

func describeCumSum(s spec) (*problem, error) {
	shape, axis, err := sumShape(s)
	if err != nil {
		return nil, err
	}
	each, n := operand{kernels.Float32, shape}, shape[1]
	return streaming(func(s *device.Stream, v []engine.View) error {
		return array.CumSum(s, args.Typed[float32](v[1]), floatsOf(v[0]), axis)
	}, func(d data) {
		x, sums := values[float32](d[0]), values[float32](d[1])
		for at := 0; at < len(x); at += n {
			switch {
			case axis == 1:
				runningSum(sums[at:at+n], x[at:at+n])
			case at == 0:
				copy(sums, x[:n])
			default:
				addRows(sums[at:at+n], sums[at-n:], x[at:])
			}
		}
	}, each, each), nil
}

func runningSum(sums, x []float32) {
	var sum float32
	for i, v := range x {
		sum += v
		sums[i] = sum
	}
}

func describeBins(_ spec, n int) *problem {
	const bins, low = 32, -16
	edges := make([]float32, bins+1)
	for i := range edges {
		edges[i] = float32(low + i)
	}
	return streaming(func(s *device.Stream, v []engine.View) error {
		return array.Histogram(s, args.Typed[int64](v[1]), floatsOf(v[0]), edges)
	}, func(d data) {
		counts := values[int64](d[1])
		clear(counts)
		for _, x := range values[float32](d[0]) {
			if low <= x && x <= low+bins {
				counts[min(int(x-low), bins-1)]++
			}
		}
	}, operand{kernels.Float32, []int{n}}, operand{kernels.Int64, []int{bins}})
}

// describeFilter keeps a random one of each two neighbours. clnum's time includes a copy of the result.
func describeFilter(_ spec, n int) *problem {
	p := streaming(func(s *device.Stream, v []engine.View) error {
		x := floatsOf(v[0])
		kept, err := array.Filter(s, x, array.Greater(x, array.Const[float32](0)))
		if err != nil {
			return err
		}
		defer kept.Close()
		return device.Copy(s, args.Typed[float32](v[1]), kept)
	}, func(d data) {
		kept := values[float32](d[1])[:0]
		for _, x := range values[float32](d[0]) {
			if x > 0 {
				kept = append(kept, x)
			}
		}
	}, operand{kernels.Float32, []int{n}}, operand{kernels.Float32, []int{engine.CeilDiv(n, 2)}})
	p.tidy = func(d data) {
		for pair := range slices.Chunk(values[float32](d[0]), 2) {
			pair[0] += float32(math.Copysign(1, float64(pair[0])))
			if len(pair) == 2 {
				pair[1] = -pair[0]
			} else {
				pair[0] = 1
			}
		}
	}
	return p
}
