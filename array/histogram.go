package array

import (
	"cmp"
	"fmt"
	"sort"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/args"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Histogram sets counts[i] to the number of elements with edges[i] <= x < edges[i+1]. The last bin takes its upper edge
// too. Elements outside the edges, and NaN, are not counted. The edges must not descend, and are one more than the counts.
// They are uploaded, which may wait for earlier work.
func Histogram[T Ordered](s *device.Stream, counts device.Array[int64], x Expr[T], edges []T) error {
	return call("Histogram", s, func(s *engine.Stream) error {
		v := args.View(counts)
		if err := cmp.Or(checkCounts(s, &v, "x", x.node), checkEdges(edges, v.Len())); err != nil {
			return err
		}
		table, err := s.Upload(x.typ, engine.Flat(edges), len(edges))
		if err != nil {
			return err
		}
		defer table.Buf.Close()
		return tally(s, v, binOf(x, edges, table))
	}, arrayOperand(counts), x.operand())
}

// BinCount sets counts[i] to the number of elements of index that equal i. Any others are not counted.
func BinCount[I Integer](s *device.Stream, counts device.Array[int64], index Expr[I]) error {
	return call("BinCount", s, func(s *engine.Stream) error {
		v := args.View(counts)
		if err := checkCounts(s, &v, "index", index.node); err != nil {
			return err
		}
		return tally(s, v, index.As[int64]())
	}, arrayOperand(counts), index.operand())
}

func checkCounts(s *engine.Stream, counts *engine.View, name string, x *node) error {
	f, err := checkInput(s, name, x)
	if err != nil {
		return err
	}
	if err := checkOutput(s, "counts", counts); err != nil {
		return err
	}
	return cmp.Or(checkVector("counts", counts), checkLen(name, product(f.shape)), checkApart("counts", counts, name, f, false))
}

func checkEdges[T Ordered](edges []T, bins int) error {
	if len(edges) != bins+1 {
		return fmt.Errorf("%w: there are %d edges, and %d counts need %d", device.ErrShape, len(edges), bins, bins+1)
	}
	for i := range bins {
		if ascends := edges[i] <= edges[i+1]; !ascends {
			return fmt.Errorf("edges: %v follows %v at index %d, and edges must ascend", edges[i+1], edges[i], i+1)
		}
	}
	return nil
}

// binOf returns the bin of x among the edges, of which table is a copy, or -1. It first tries the bin that even
// spacing would give, but only comparisons with the edges decide, so all devices agree.
func binOf[T Ordered](x Expr[T], edges []T, table engine.View) Expr[int64] {
	bins := len(edges) - 1
	low, high := float32(edges[0]), float32(edges[bins])
	place := x.As[float32]().Offset(-low).Scale(float32(bins) / (high - low))
	place = Where(Less(Const[float32](0), place), place, Const[float32](0)) // NaN too.
	last := Const(float32(min(bins-1, 1<<24)))                              // Which is exact.
	guess := unary("(int)$0", func(a float32) int32 { return int32(a) }, Where(Less(place, last), place, last))
	bin := operation[int64]("bin_"+typeNames[x.typ]+"($@, $0, $1, $2)", func(f *frame) {
		out, guesses := engine.Elements[int64](f.out), engine.Elements[int32](f.in[2])
		for i, v := range engine.Elements[T](f.in[0]) {
			switch g := guesses[i]; {
			case edges[g] <= v && v < edges[g+1]:
				out[i] = int64(g)
			case v <= edges[bins]:
				out[i] = int64(sort.Search(bins, func(k int) bool { return edges[k] > v })) - 1
			default:
				out[i] = -1
			}
		}
	}, x.node, Const(int32(bins)).node, guess.node)
	bin.view, bin.table = new(table.Index(0, 0)), &table
	return bin
}

func tally(s *engine.Stream, counts engine.View, bin Expr[int64]) error {
	f, err := parse(bin.node)
	if err != nil || counts.Len() == 0 {
		return err
	}
	narrow, err := s.Zeros(kernels.Uint32, counts.Len()) // Not every device has atomics of 64 bits.
	if err != nil {
		return err
	}
	defer narrow.Buf.Close()
	if product(f.shape) > 0 {
		if err := addCounts(s, narrow.Buf, f); err != nil {
			return err
		}
	}
	return assign(s, counts, load[uint32](narrow).As[int64]())
}

func addCounts(s *engine.Stream, counts *engine.Buffer, f *formula) error {
	p, err := newPass(s, tallyKernel, f, newSpace(f.shape, axisSet{}, f, engine.View{}), "")
	if err != nil {
		return err
	}
	if p.kernel != nil {
		return p.launch(engine.Out(counts), engine.Long(counts.Len))
	}
	out, err := engine.HostData[uint32](counts)
	if err != nil {
		return err
	}
	return p.eachLine(func(_ *line, bins []int64) {
		for _, bin := range bins {
			if uint64(bin) < uint64(len(out)) {
				out[bin]++
			}
		}
	})
}
