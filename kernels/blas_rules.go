package kernels

import (
	"cmp"
	"fmt"
)

const (
	mostItems = 1024
	mostFill  = 1024
	mostEach  = 64 // Of the packs or lines that a work-item holds in registers.
)

// Host code and kernels alike tell the two kinds of variant apart by ITEMS.
var (
	oneItem   = Between("ITEMS", 1, 1)
	manyItems = powerOfTwo("ITEMS", 2, mostItems)
)

// suiteRules holds the rules of the families in blas.go, by name.
var suiteRules = map[string]map[string]Rules{
	"map": {
		Portable: {
			Parameters: []Parameter{powerOfTwo("EACH", 1, mostEach), manyItems},
			// map_turning's tile is about square, at least 16 wide, and no wider than the group.
			Relations: func(_ Type, p Params) error {
				return cmp.Or(p.term("EACH").atMost(p.term("ITEMS")), term{"the least tile", 128}.atMost(term{"ITEMS·EACH", p["ITEMS"] * p["EACH"]}))
			},
		},
		OneItem: {Parameters: []Parameter{Between("span", 1<<10, 1<<28), powerOfTwo("EACH", 1, mostVectors/2), oneItem}},
	},
	"reduce": {
		Portable: groupReduceRules,
		Chained:  groupReduceRules,
		OneItem:  {Parameters: withSharing(Between("EACH", 1, mostEach).Pin(), oneItem)},
	},
	"matvec": matVecRules(OptionalUpTo("short", 1<<20)),
	"symv":   matVecRules(OptionalUpTo("short", 1<<20).Pin()),
	"trsv": {
		Portable: groupTrsvRules,
		Chained:  groupTrsvRules,
		OneItem:  {Parameters: []Parameter{trsvLeaf, oneItem}},
	},
	"trsm": {
		Portable: {
			Parameters: []Parameter{Between("STRIPS", 1, 16), Between("SIDE", 4, 256), Between("ITEMS", 4, mostItems), trsmFew},
			Relations: func(_ Type, p Params) error {
				return cmp.Or(p.term("SIDE").multipleOf(term{"a run", 4}), p.term("ITEMS").multipleOf(p.term("SIDE")),
					term{"a panel's runs, STRIPS·SIDE²/4", p["STRIPS"] * p["SIDE"] * p["SIDE"] / 4}.multipleOf(p.term("ITEMS")))
			},
		},
		OneItem: {Parameters: []Parameter{Between("SIDE", 4, 1024), Between("NV", 1, 16), Between("STRIPS", 1, 16).Pin(), oneItem, trsmFew}},
	},
}

var (
	trsvLeaf = Between("leaf", 1, 1<<20)
	trsmFew  = Between("few", 0, 1024).Pin()

	groupReduceRules = Rules{Parameters: withSharing(Between("EACH", 1, mostEach), manyItems)}

	groupTrsvRules = Rules{
		Parameters: []Parameter{Between("SIDE", 16, mostItems/4), trsvLeaf, Between("ITEMS", 64, mostItems)},
		Relations: func(_ Type, p Params) error {
			if p["ITEMS"] != 4*p["SIDE"] {
				return fmt.Errorf("ITEMS (%d) must be 4·SIDE (%d)", p["ITEMS"], 4*p["SIDE"])
			}
			return term{"a panel's runs, SIDE²/4", p["SIDE"] * p["SIDE"] / 4}.multipleOf(p.term("ITEMS"))
		},
	}
)

// withSharing adds the parameters that cut work into groups. The host divides least by 256. A longer running sum
// is less accurate, so terms is not for the search.
func withSharing(own ...Parameter) []Parameter {
	return append(own, Between("fill", 1, mostFill), Between("least", 256, 1<<30), Between("terms", 16, 1<<16).Pin())
}

func matVecRules(short Parameter) map[string]Rules {
	rows := powerOfTwo("ROWS", 1, mostEach) // A strip's height is a power of two.
	each, steps, lanes := Between("EACH", 1, mostEach), Between("STEPS", 1, mostEach), powerOfTwo("lanes", 1, mostItems)
	thin := Between("thin", 1, 1024).Pin()
	return map[string]Rules{
		Portable: {Parameters: withSharing(rows, each, manyItems, lanes, steps, thin, short.Pin())},
		OneItem: {
			Parameters: withSharing(rows, each, short, oneItem, lanes.Pin(), steps.Pin(), thin),
			Relations:  func(_ Type, p Params) error { return p.patch("ROWS", "EACH") },
		},
	}
}
