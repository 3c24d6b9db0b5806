package fft

import (
	"fmt"
	"unsafe"

	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
	kernel "github.com/clnum/clnum/kernels/fft"
)

type tableKind int

const (
	noTable tableKind = iota
	allRoots
	splitRoots
	windowWeights
	synthesisWeights
	chirpWeights
	chirpSpectrum
	raderIn
	raderOut
	raderSpectrum
	stockhamTwiddles
	stockhamTwiddlesTwice
	inPlaceTwiddles
	inPlaceOrder
	progressWords // Not constant, but zero between launches.
)

// tableKey names a table of constants.
type tableKey struct {
	kind    tableKind
	n       int
	radices uint64 // For the tables of a kernel's stages.
	roots   dft.Progression
	row     int // If not 0, a chirp's spectrum is transposed into rows of this length.
}

// tables holds a plan's constants on its device. It is not safe for concurrent use.
type tables struct {
	dev     *engine.Device
	typ     kernels.Type
	buffers map[tableKey]*engine.Buffer
}

func newTables(dev *engine.Device, typ kernels.Type) tables {
	return tables{dev, typ, map[tableKey]*engine.Buffer{}}
}

func (t *tables) close() {
	for _, b := range t.buffers {
		b.Close()
	}
}

// ofStep returns the table of a fused step, which is nil if it has none. A plan has one window of each kind at most.
func (t *tables) ofStep(key tableKey, window []float64) (*engine.Buffer, error) {
	var err error
	switch {
	case key.kind == noTable || t.buffers[key] != nil:
	case key.kind == splitRoots:
		err = t.add(key, key.roots.Split().Table)
	case key.kind == allRoots:
		err = t.add(key, key.roots.Roots())
	case key.kind == windowWeights || key.kind == synthesisWeights:
		err = t.keep(key)(uploadAs(t.dev, t.typ.IsDouble(), window))
	case key.kind == chirpWeights || key.kind == chirpSpectrum:
		err = t.addChirp(key)
	default:
		err = t.addRader(key)
	}
	return t.buffers[key], err
}

func (t *tables) addChirp(key tableKey) error {
	// Asking first spares the host a long computation whose result cannot be kept.
	room, err := t.dev.Utility().Alloc(t.typ, dft.ChirpLength(key.n))
	if err != nil {
		return fmt.Errorf("the plan's tables: %w", err)
	}
	room.Buf.Close()
	chirp := dft.NewChirp(key.n)
	key.kind = chirpWeights
	if err := t.add(key, chirp.Weights); err != nil {
		return err
	}
	if key.kind = chirpSpectrum; key.row != 0 {
		chirp.Spectrum = inRows(chirp.Spectrum, key.row)
	}
	return t.add(key, chirp.Spectrum)
}

// inRows transposes a matrix into rows of this length.
func inRows(values []complex128, length int) []complex128 {
	rows, transposed := len(values)/length, make([]complex128, len(values))
	for i := range transposed {
		transposed[i] = values[i%length*rows+i/length]
	}
	return transposed
}

func (t *tables) addRader(key tableKey) error {
	rader := dft.NewRader(key.n)
	for kind, places := range map[tableKind][]int32{raderIn: rader.In, raderOut: rader.Out} {
		if key.kind = kind; t.buffers[key] != nil { // An earlier try may have run out of memory part way.
			continue
		}
		if err := t.keep(key)(upload(t.dev, places)); err != nil {
			return err
		}
	}
	key.kind = raderSpectrum
	return t.add(key, rader.Spectrum)
}

// ofKernel returns the tables of k's stages. order is nil unless they work in place.
func (t *tables) ofKernel(k *kernel.Kernel) (twiddles, order *engine.Buffer, err error) {
	key := tableKey{kind: stockhamTwiddles, n: k.Length, radices: k.PackedRadices()}
	if k.Backwards {
		key.kind = stockhamTwiddlesTwice
	}
	if k.InPlace {
		key.kind = inPlaceTwiddles
		orderKey := tableKey{kind: inPlaceOrder, n: k.Span, radices: key.radices}
		if t.buffers[orderKey] == nil {
			if err := t.keep(orderKey)(upload(t.dev, k.Order())); err != nil {
				return nil, nil, err
			}
		}
		order = t.buffers[orderKey]
	}
	if t.buffers[key] == nil {
		err = t.add(key, k.Twiddles())
	}
	return t.buffers[key], order, err
}

// progress returns the counters of a chained kernel. Launches write them, so those on different streams take turns.
func (t *tables) progress(words int) (b *engine.Buffer, err error) {
	key := tableKey{kind: progressWords, n: words}
	if t.buffers[key] == nil {
		err = t.keep(key)(upload(t.dev, make([]uint32, words)))
	}
	return t.buffers[key], err
}

func (t *tables) add(key tableKey, values []complex128) error {
	return t.keep(key)(uploadAs(t.dev, t.typ.IsDouble(), interleaved(values)))
}

// keep returns a function that takes the results of an upload.
func (t *tables) keep(key tableKey) func(engine.View, error) error {
	return func(v engine.View, err error) error {
		if err != nil {
			return fmt.Errorf("the plan's tables: %w", err)
		}
		t.buffers[key] = v.Buf
		return nil
	}
}

// interleaved returns the parts of complex values, in their own memory.
func interleaved(values []complex128) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(values))), 2*len(values))
}
