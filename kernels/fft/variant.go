package fft

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/kernels"
)

const (
	// LargestPrime is the largest prime that has a butterfly.
	LargestPrime = 13
	// largestRadix bounds the RADIX parameter.
	largestRadix = 32
	// radixBits is the width of a radix in a packed list. Oclgrind runs a switch on a narrower field wrongly.
	radixBits = 8
)

// Family is the FFT's variants. In a job's shape N is the length of the complex transform and Batch the number of
// signals. M is 2 for real data and K is 2 for a filtered pass; otherwise they are 1.
var Family = &kernels.Family{
	Name: "fft",
	Variants: map[string]func(kernels.Target, kernels.Type, kernels.Params) error{
		"registers": checkRegisters,
		"general":   checkGeneral,
		"lanes":     checkLanes,
	},
}

// Variant is a way to compute passes on one device and type.
type Variant interface {
	// Takes reports whether one pass can compute whole, with its steps.
	Takes(whole *Pass) bool
	// PrefersRader reports whether the pass rader can be computed, and costs less than Bluestein's algorithm. The pass
	// bluestein is all of that, and may be more than the variant takes.
	PrefersRader(rader, bluestein *Pass) bool
	// Split returns the lengths of the passes that compute whole, which is plain and complex, in order. Their product
	// is its length.
	Split(whole *Pass) []int
	// Chains reports whether one kernel can do both passes of whole, if it is out of place. The table at its store is then
	// that of the twiddles between them.
	Chains(whole *Pass) bool
	// Chunk returns about how many elements go through all those passes before more are begun, so that later
	// passes find them in the cache and scratch memory stays small. Zero is no limit.
	Chunk() int
	// Zigzags reports whether every other pass of a call takes its batch backwards, and so starts with what the pass
	// before has left in the cache.
	Zigzags() bool
	// Kernel returns the kernel for p, whose length has no prime factor above LargestPrime.
	Kernel(p *Pass) (Kernel, error)
	// Sweep returns the kernel that does one of p's steps alone.
	Sweep(p *Pass, c Chore) Kernel
}

// NewVariant returns the variant of one of Family's choices.
func NewVariant(t kernels.Target, typ kernels.Type, c *kernels.Choice) Variant {
	s := setting{t, typ, c.Params}
	switch c.Variant {
	case "registers":
		return registers{s}
	case "lanes":
		return lanes{s}
	default:
		return general{s}
	}
}

// setting is what a variant is made for.
type setting struct {
	target kernels.Target
	typ    kernels.Type
	params kernels.Params
}

// Chunk is that of the GPU variants.
func (s setting) Chunk() int { return s.params["CHUNK_KIB"] << 10 / s.typ.Size() }

func (s setting) Zigzags() bool { return s.params["ZIGZAG"] != 0 }

// splitEvenly is the Split of a variant with these longest passes along and across signals. The passes of a long
// transform all run across.
func splitEvenly(whole *Pass, along, across int) []int {
	if whole.Length() <= along && !whole.Across() {
		return []int{whole.Length()}
	}
	return dft.Split(whole.Length(), across)
}

// Kernel is the kernel "fft" of a program, and how to launch it. Its arguments start with the PASS_ARGUMENTS of pass.cl.
// If InPlace, Order and PackedRadices follow, or the buffer of Progress if there is one. Last come Extra, as longs.
type Kernel struct {
	Program         kernels.Program
	GroupSize       int
	SignalsPerGroup int
	Stretches       int // The groups that share a signal, if more than one.
	Length          int
	Span            int   // The elements that Order covers: those of one signal, or of several in a row.
	Radices         []int // None in a sweep.
	Backwards       bool  // The stages are followed by the same in reverse order.
	InPlace         bool  // The stages are those of inplace_stage.cl, and not of registers_stage.cl.
	Progress        int   // The uints in a buffer that the kernel needs to find zero, and leaves so.
	Extra           []int
}

// Twiddles returns the table that the stages read.
func (k *Kernel) Twiddles() []complex128 {
	var table []complex128
	if k.InPlace {
		roots, gap := dft.Roots(k.Length), k.Length
		for _, radix := range k.Radices {
			step := k.Length / gap
			gap /= radix
			for j := range gap {
				for r := 1; r < radix; r++ {
					table = append(table, roots[r*j*step])
				}
			}
		}
		return append(table, 1)
	}
	for _, s := range stagesOf(k.Radices, k.Backwards) {
		for r := 1; r < s.radix; r++ {
			for j := range s.done {
				table = append(table, dft.Root(r*j, s.done*s.radix))
			}
		}
	}
	return append(table, 1) // A length of 1 has no twiddles, and a buffer cannot be empty.
}

// Order returns where the in-place stages leave each bin, and a further place for the last bin of a real transform.
func (k *Kernel) Order() []int32 {
	order := make([]int32, k.Span+1)
	for bin := range order {
		digits, block := bin%k.Length, k.Length
		order[bin] = int32(bin - digits)
		for _, radix := range k.Radices {
			block /= radix
			order[bin] += int32(digits % radix * block)
			digits /= radix
		}
	}
	return order
}

// PackedRadices returns the list of stages as inplace.cl takes it.
func (k *Kernel) PackedRadices() uint64 { return packRadices(k.Radices, radixBits) }

// packRadices puts radices in fields of this many bits, the first lowest.
func packRadices(radices []int, width int) (packed uint64) {
	for _, radix := range slices.Backward(radices) {
		if radix > 1 {
			packed = packed<<width | uint64(radix)
		}
	}
	return packed
}

// itemFiles load and store elements for the kernels with one signal to a work-item.
var itemFiles = []string{"fft/item.cl", "fft/real.cl", "fft/element.cl"}

// sharedSources holds the text of the few programs that serve every length, by name and setting.
var sharedSources sync.Map

// sharedProgram writes such a program once, since that takes longer than all else in making a plan.
func sharedProgram(name, setting string, write func() string) kernels.Program {
	key := [2]string{name, setting}
	text, ok := sharedSources.Load(key)
	if !ok {
		text, _ = sharedSources.LoadOrStore(key, write())
	}
	return kernels.Program{Name: name, Source: text.(string)}
}

// source is a program's text in the making.
type source struct{ strings.Builder }

// newSource starts a program with its macros, what all kernels share, and the butterflies of these radices.
func newSource(typ kernels.Type, macros kernels.Params, radices []int) *source {
	var s source
	s.WriteString(kernels.Source(typ, macros, "fft/complex.cl", "fft/pass.cl"))
	for _, radix := range slices.Compact(slices.Sorted(slices.Values(radices))) {
		s.WriteString(butterfly(radix))
	}
	return &s
}

func (s *source) include(files ...string) {
	for _, name := range files {
		s.WriteString(kernels.File(name))
	}
}

// instantiate includes a file with macros that hold for that copy alone.
func (s *source) instantiate(file string, macros kernels.Params) {
	names := slices.Sorted(maps.Keys(macros))
	for _, name := range names {
		fmt.Fprintf(s, "#define %s %d\n", name, macros[name])
	}
	s.include(file)
	for _, name := range names {
		fmt.Fprintf(s, "#undef %s\n", name)
	}
}
