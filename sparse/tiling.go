package sparse

import (
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// tiling shares a matrix among work-groups, as tiles.cl describes. The host device has none.
type tiling struct {
	suite           *engine.Suite
	tiles, longRows engine.View // Each has a row of four int32 for a tile.
	pieces          int         // Of all long rows.
}

func (t *tiling) cut(s *engine.Stream, typ kernels.Type, starts []int32) (err error) {
	if t.suite, err = s.Device().Suite(kernels.Sparse, typ, kernels.SparseProgram); err != nil {
		return err
	}
	most := int32(t.suite.Params["TILE"])
	var tiles, longRows []int32
	for row, rows := int32(0), int32(len(starts)-1); row < rows; {
		first, end := starts[row], row
		for end < rows && end-row < most/2 && starts[end+1]-first <= most {
			end++
		}
		if end > row {
			tiles = append(tiles, row, end-row, first, starts[end]-first)
			row = end
			continue
		}
		count := starts[row+1] - first
		pieces := (count-1)/most + 1
		longRows = append(longRows, row, 1, int32(t.pieces), pieces)
		for p := range pieces {
			tiles = append(tiles, row, ^int32(t.pieces), first+p*most, min(most, count-p*most))
			t.pieces++
		}
		row++
	}
	if t.tiles, err = s.Upload(kernels.Int32, engine.Flat(tiles), len(tiles)/4, 4); err == nil && t.pieces > 0 {
		t.longRows, err = s.Upload(kernels.Int32, engine.Flat(longRows), len(longRows)/4, 4)
	}
	return err
}
