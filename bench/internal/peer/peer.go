package peer

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/clnum/clnum/device"
)

// null is a null pointer.
const null = uintptr(0)

// Routine describes work for a peer: a [BLAS], [LAPACK], [FFT], [Random], [Sparse] or [Image].
type Routine interface{ isRoutine() }

// Settings say where peers run.
type Settings struct {
	// Device is the hardware for the OpenCL and CUDA peers. The former queue work in its context.
	Device *device.Device
	// PlanTime limits FFTW's search for each plan.
	PlanTime time.Duration
}

// Loader finds one library.
type Loader struct {
	Name string
	// Load returns the library, or says why it cannot serve.
	Load func(Settings) (*Peer, error)
}

// Loaders returns every known library.
func Loaders() []Loader {
	return []Loader{
		{"OpenBLAS", loadOpenBLAS}, {"FFTW", loadFFTW},
		{"CLBlast", loadCLBlast}, {"clFFT", loadCLFFT},
		{"cuBLAS", loadCuBLAS}, {"cuFFT", loadCuFFT}, {"cuSOLVER", loadCuSOLVER},
		{"cuRAND", loadCuRAND}, {"cuSPARSE", loadCuSPARSE},
		{"NPP", loadNPP},
	}
}

// Peer is a loaded library. It serves one goroutine, and one [Run] at a time.
type Peer struct {
	About  string // Its version and set-up.
	OnHost bool   // It works in host memory.

	memory func() (memory, error)
	blas   func(r BLAS, operands []uintptr, m memory) (plan, error)
	lapack func(r LAPACK, operands []uintptr, m memory) (plan, error)
	fft    func(r FFT, operands []uintptr) (plan, error)
	ffts   []FFTKind // What fft serves.
	unload func() error

	// A peer from [serving] has these in place of blas, lapack and fft.
	serves func(Routine) bool
	serve  func(r Routine, operands []uintptr, m memory) (plan, error)
}

// serving returns a peer whose routines are all of type R. The operands hold their data only after start has
// returned, so a step that reads them belongs to the first call, which is not timed.
func serving[R Routine](about string, newMemory func() (memory, error), start func(r R, operands []uintptr, m memory) (plan, error)) *Peer {
	return &Peer{
		About: about, memory: newMemory,
		serves: func(r Routine) bool {
			_, ok := r.(R)
			return ok
		},
		serve: func(r Routine, operands []uintptr, m memory) (plan, error) { return start(r.(R), operands, m) },
	}
}

// plan is a routine that is bound to its operands.
type plan struct {
	call    func() error
	release func() error
	note    string
	settle  func(result []byte) // If set, it turns the library's form of the result into ours.
}

// Offers reports whether p has routines of the kind of r.
func (p *Peer) Offers(r Routine) bool {
	switch r := r.(type) {
	case BLAS:
		return p.blas != nil
	case LAPACK:
		return p.lapack != nil
	case FFT:
		return slices.Contains(p.ffts, r.Kind)
	}
	return p.serves != nil && p.serves(r)
}

// Close releases what the library holds. It comes before the device closes.
func (p *Peer) Close() error {
	if p.unload == nil {
		return nil
	}
	return p.unload()
}

// Run is a routine that is ready to call. The goroutine that started it must make every call, and close it.
type Run struct {
	memory memory
	plan   plan
	lapack LAPACK // It converts operands. For another routine it has no arrays, and converts none.
}

// Start plans a routine that p offers, on its own copy of the operands. If the library lacks the routine,
// the error is [errors.ErrUnsupported].
func (p *Peer) Start(r Routine, operands [][]byte) (*Run, error) {
	m, err := p.memory()
	if err != nil {
		return nil, err
	}
	run := &Run{memory: m}
	if err := run.start(p, r, operands); err != nil {
		return nil, errors.Join(err, run.Close())
	}
	return run, nil
}

func (r *Run) start(p *Peer, routine Routine, operands [][]byte) (err error) {
	addresses := make([]uintptr, len(operands))
	for i, data := range operands {
		if addresses[i], err = r.memory.alloc(len(data)); err != nil {
			return fmt.Errorf("allocating: %w", err)
		}
	}
	switch routine := routine.(type) {
	case BLAS:
		r.plan, err = p.blas(routine, addresses, r.memory)
	case LAPACK:
		r.plan, err = p.lapack(routine, addresses, r.memory)
		r.lapack = routine
	case FFT:
		r.plan, err = p.fft(routine, addresses)
	default:
		r.plan, err = p.serve(routine, addresses, r.memory)
	}
	if err != nil {
		return err
	}
	// The data comes last, because FFTW's planner overwrites the arrays.
	for i, data := range operands {
		if err := r.Write(i, data); err != nil {
			return err
		}
	}
	return r.Wait()
}

// Note says what a reader of the timing should know about the plan, if anything.
func (r *Run) Note() string { return r.plan.note }

// Call queues the routine once.
func (r *Run) Call() error { return r.memory.queue(r.plan.call) }

// Wait waits for the calls so far.
func (r *Run) Wait() error { return r.memory.wait() }

// Write replaces an operand.
func (r *Run) Write(operand int, data []byte) error {
	return r.memory.write(operand, r.lapack.convert(operand, data, false))
}

// Read waits, and copies an operand to data.
func (r *Run) Read(operand int, data []byte) error {
	if err := r.Wait(); err != nil {
		return err
	}
	err := r.memory.read(r.lapack.holder(operand), data)
	if r.plan.settle != nil {
		r.plan.settle(data)
	}
	copy(data, r.lapack.convert(operand, data, true))
	return err
}

// Close frees the plan and the operands, and returns once the library is idle.
func (r *Run) Close() error {
	err := r.Wait()
	if r.plan.release != nil {
		err = errors.Join(err, r.plan.release())
	}
	return errors.Join(err, r.memory.close())
}
