package fft

import (
	"fmt"

	"github.com/clnum/clnum/internal/dft"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
	kernel "github.com/clnum/clnum/kernels/fft"
)

type tableKind int

const (
	noTable tableKind = iota
	splitRoots
	chirpWeights
	chirpSpectrum
	stockhamTwiddles
	inPlaceTwiddles
	inPlaceOrder
)

// tableKey names a table of constants.
type tableKey struct {
	kind    tableKind
	n       int
	radices uint64 // For the tables of a kernel's stages.
}

// len returns the length of a table of weights.
func (k tableKey) len() int {
	if k.kind == chirpSpectrum {
		return dft.ChirpLength(k.n)
	}
	return k.n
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

// ofStep returns the table of a fused step, which is nil if it has none.
func (t *tables) ofStep(key tableKey) (*engine.Buffer, error) {
	var err error
	switch {
	case key.kind == noTable || t.buffers[key] != nil:
	case key.kind == splitRoots:
		err = t.add(key, dft.NewSplitRoots(key.n).Table)
	default:
		err = t.addChirp(key.n)
	}
	return t.buffers[key], err
}

func (t *tables) addChirp(n int) error {
	// Asking first spares the host a long computation whose result cannot be kept.
	room, err := t.dev.Utility().Alloc(t.typ, dft.ChirpLength(n))
	if err != nil {
		return fmt.Errorf("the plan's tables: %w", err)
	}
	room.Buf.Close()
	chirp := dft.NewChirp(n)
	if err := t.add(tableKey{kind: chirpWeights, n: n}, chirp.Weights); err != nil {
		return err
	}
	return t.add(tableKey{kind: chirpSpectrum, n: n}, chirp.Spectrum)
}

// ofKernel returns the tables of k's stages. order is nil unless they work in place.
func (t *tables) ofKernel(k *kernel.Kernel) (twiddles, order *engine.Buffer, err error) {
	key := tableKey{stockhamTwiddles, k.Length, k.PackedRadices()}
	if k.InPlace {
		key.kind = inPlaceTwiddles
		orderKey := tableKey{inPlaceOrder, key.n, key.radices}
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

func (t *tables) add(key tableKey, values []complex128) error {
	return t.keep(key)(uploadAs(t.dev, t.typ, values))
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

// uploadAs rounds values to the complex type typ and uploads them.
func uploadAs(dev *engine.Device, typ kernels.Type, values []complex128) (engine.View, error) {
	if typ == kernels.Complex128 {
		return upload(dev, values)
	}
	rounded := make([]complex64, len(values))
	for i, z := range values {
		rounded[i] = complex64(z)
	}
	return upload(dev, rounded)
}

func upload[T kernels.Element](dev *engine.Device, values []T) (engine.View, error) {
	return dev.Utility().Upload(kernels.TypeOf[T](), engine.Flat(values), len(values))
}
