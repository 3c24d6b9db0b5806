package fft

import (
	"errors"

	"github.com/clnum/clnum/kernels"
)

func init() {
	types := []kernels.Type{kernels.Complex64, kernels.Complex128}
	between, upTo := kernels.Between, kernels.OptionalUpTo
	radix, items := between("RADIX", 4, largestRadix), between("ITEMS", 1, 1024)
	zigzag, chunk, sweep := upTo("ZIGZAG", 1), upTo("CHUNK_KIB", 1<<24), upTo("SWEEP", 1<<16).Pin()
	Family.Rules = map[string]kernels.Rules{
		"registers": {Types: types, Parameters: []kernels.Parameter{
			radix, items, between("ROUNDS", 1, 4), upTo("POWERS", 1), between("PARTS", 1, 2), upTo("SPARE", 255),
			between("LONGEST", largestRadix, 1<<16), between("ACROSS", largestRadix, 1<<16), between("TILE", largestRadix, 1<<16),
			between("WIDTH", 1, 1024), upTo("ROW", 1024), upTo("HOIST", 1), upTo("WIDE", 1), upTo("RADER", 1000),
			upTo("LAG_KIB", 1<<20), zigzag, chunk, sweep,
		}, Relations: func(_ kernels.Type, p kernels.Params) error {
			if p["HOIST"] > p["SPARE"] {
				return errors.New("HOIST needs SPARE")
			}
			return nil
		}},
		"general": {Types: types, Parameters: []kernels.Parameter{
			radix, items, between("LONGEST", largestRadix, inPlaceLongest), between("ACROSS", largestRadix, inPlaceLongest),
			zigzag, chunk, sweep,
		}},
		"lanes": {Types: types, Parameters: []kernels.Parameter{
			between("RUN_KIB", 4, 1<<20), radix, between("LEAF_KIB", 4, 1<<20), between("TILE_KIB", 4, 1<<20), between("LAST", 4, 1<<20),
			upTo("JOINED", 1<<12), chunk, sweep,
		}},
	}
	Offload.Rules = map[string]kernels.Rules{"fourier": {
		Types:      []kernels.Type{kernels.Complex128},
		Parameters: []kernels.Parameter{between("STEP_PS", 1, 1<<30), between("CALL_US", 1, 1<<30), between("POINT_PS", 1, 1<<30)},
	}}
}
