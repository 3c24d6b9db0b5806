package array

import (
	"cmp"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Filter returns a new vector of the elements of x at which keep holds, in row-major order. The two are broadcast
// together. It waits for their number. For the places at which keep holds, filter an [Index].
func Filter[T device.Element](s *device.Stream, x Expr[T], keep Cond) (device.Array[T], error) {
	var kept engine.View
	err := call("Filter", s, func(s *engine.Stream) error {
		shape, err := checkFilter(s, x.node, keep.bit.node)
		switch {
		case err != nil:
		case product(shape) == 0:
			kept, err = newResult[T](s, 0)
		default:
			kept, err = filter(s, x, keep)
		}
		return err
	}, x.operand(), keep.bit.operand())
	return adopt[T](kept, err)
}

func checkFilter(s *engine.Stream, x, keep *node) ([]int, error) {
	values, err := checkInput(s, "x", x)
	if err != nil {
		return nil, err
	}
	kept, err := checkInput(s, "keep", keep)
	if err != nil {
		return nil, err
	}
	shape, err := broadcast(values.shape, kept.shape)
	if err != nil {
		return nil, engine.Named("x and keep", err)
	}
	return shape, checkLen("x", product(shape))
}

// filter counts what each line keeps, waits for the total, and then packs each line after the one before.
// It may return an array with an error.
func filter[T device.Element](s *engine.Stream, x Expr[T], keep Cond) (kept engine.View, err error) {
	var offered []T // On the host, the elements of the current line.
	root := operation[int64]("(*offered = $1, $0)", func(f *frame) {
		copy(f.out, f.in[0])
		offered = engine.Elements[T](f.in[1])
	}, keep.As[int64]().node, x.node)
	root.offers = true
	f, err := parse(root.node)
	if err != nil {
		return kept, err
	}
	p, err := newPass(s, packKernel, f, newSpace(f.shape, allAxes, f, engine.View{}), addition[int64]().code)
	if err != nil {
		return kept, err
	}
	ends, err := p.perSlice(s, kernels.Int64, p.slices())
	if err != nil {
		return kept, err
	}
	defer ends.Buf.Release()
	count, err := countKept(p, &ends)
	if err != nil {
		return kept, err
	}
	if kept, err = newResult[T](s, int(count)); err != nil || count == 0 {
		return kept, err
	}
	if p.kernel != nil {
		return kept, p.launch(p.layout([]engine.Arg{engine.Out(kept.Buf), engine.In(ends.Buf)}, &ends)...)
	}
	return kept, packOnHost(p, kept.Buf, &ends, &offered)
}

// countKept stores in ends how many elements are kept up to the end of each line, and waits for the last count.
func countKept(p *pass, ends *engine.View) (int64, error) {
	all := vectorOf(ends.Buf)
	err := foldLines(p, ends, addition[int64]())
	if err == nil && all.Len() > 1 {
		err = scanInPlace(p.s, all, addition[int64](), false)
	}
	if err != nil {
		return 0, err
	}
	return read[int64](p.s, all.Index(0, all.Len()-1))
}

func packOnHost[T device.Element](p *pass, kept *engine.Buffer, ends *engine.View, offered *[]T) error {
	out, outErr := engine.HostData[T](kept)
	counts, err := engine.HostData[int64](ends.Buf)
	if err := cmp.Or(outErr, err); err != nil {
		return err
	}
	return p.eachLine(func(l *line, wanted []int64) {
		index, place := l.total(ends), int64(0)
		if index > 0 {
			place = counts[index-1]
		}
		for i, end := 0, counts[index]; i < len(wanted) && place < end; i++ {
			out[place], place = (*offered)[i], place+wanted[i]
		}
	})
}
