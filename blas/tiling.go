package blas

import "github.com/clnum/clnum/internal/engine"

// tiling is how the kernels of matvec.cl share out the lines of one matrix.
type tiling struct {
	height, width  int // Of a tile. The height is a power of two.
	strips, slices int
	span           int // The most places that a strip has.
	shift          int
}

// tilingOf cuts a into about as many tiles as fill the device. A GPU's tile is one
// block high unless it only sums across lines, and a few blocks wide unless it only sums along them.
func tilingOf(su *suite, a *lines, batch int, w sweep) (t tiling) {
	const align, tallestInBand = 32, 512
	rows, each, all := su.Params["ROWS"], su.Params["EACH"]*su.pack, log2(su.items)
	t.shift = min(log2(engine.CeilDiv(a.n, each)), max(log2(su.Params["lanes"]), all-log2(engine.CeilDiv(a.m, rows))), all)
	if a.width() < a.n {
		// Blocks at a band's edges are partly empty, so a block is about a quarter as wide as the band.
		t.shift = min(t.shift, max(log2(a.width()/(4*each)), 3))
	}
	blockHeight, blockWidth := rows*su.items>>t.shift, each<<t.shift
	wanted := engine.CeilDiv(su.share(count(batch, a.m, max(a.width(), 1))), batch)
	if wanted > 1 && min(a.below, a.above) <= 0 && a.width() >= a.n-1 {
		wanted *= 2 // Half of a triangle's tiles are empty.
	}
	widest := su.Params["terms"] * su.pack << t.shift
	if su.items > 1 && !w.along {
		widest = blockWidth
	} else if su.items > 1 && w.across {
		widest = blockWidth * su.Params["STEPS"]
	}
	if t.height = blockHeight; su.items == 1 || w.across && !w.along {
		height := engine.CeilDiv(a.m, engine.CeilDiv(wanted, engine.CeilDiv(max(a.width(), 1), widest)))
		if a.width() < a.n {
			height = min(height, max(a.width(), tallestInBand)) // Or most of a strip would lie outside the band.
		}
		t.height = max(1<<log2(height), blockHeight)
	}
	t.strips = engine.CeilDiv(a.m, t.height)
	t.span = min(t.height+a.below+a.above+align, a.n)
	slices := max(engine.CeilDiv(t.span, widest), wanted/t.strips, 1)
	t.width = roundUp(engine.CeilDiv(t.span, slices), blockWidth)
	t.slices = engine.CeilDiv(t.span, t.width)
	return t
}

// finishes reports whether each element of a product's result has all its terms in one tile, which can then write it.
func (t tiling) finishes(su *suite, a *lines, w sweep) bool {
	if !w.across {
		return t.slices == 1
	}
	return !w.along && su.items > 1 && t.strips == 1 && a.below >= 0 && a.m+a.above >= a.n
}

func (t tiling) groups(batch int) int { return count(batch, t.strips, t.slices) }

// args appends TILE_ARGS.
func (t tiling) args(args []engine.Arg, w sweep) []engine.Arg {
	return append(args, engine.Value([4]int{t.height, t.width, t.strips, t.slices}), engine.Int(t.shift), w.flags())
}
