package dropin

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/scalars"
)

func TestEveryMethodIsDescribed(t *testing.T) {
	require.Len(t, methods, 142-len([]string{"Srotg", "Drotg", "Srotmg", "Drotmg"}))
}

func panicOf(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

// spoil changes one argument to what may be a bad one.
func (c *call) spoil(rng *rand.Rand) {
	i := rng.IntN(len(c.args))
	switch arg := c.args[i].(type) {
	case int:
		c.args[i] = []int{-1, 0, arg - 1, arg + 1}[rng.IntN(4)]
	case *operand:
		arg.length = max(arg.length-1-rng.IntN(3), 0)
	case blas.Transpose, blas.Uplo, blas.Diag, blas.Side:
		c.args[i] = reflect.ValueOf([]byte{0, 'A', 'T', 'C'}[rng.IntN(4)]).Convert(reflect.TypeOf(arg)).Interface()
	}
}

func TestBadArgumentsPanicAsInGonum(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		impl, fallbacks := through(NewBLAS(d, Always)), d.Stats().Fallbacks
		eachMethod(t, anyMethod, func(t *testing.T, m method) {
			rng, refusals := rand.New(rand.NewPCG(1, 1)), map[any]bool{}
			for c := range m.calls(style{only: 150, sizes: []int{0, 1, 2, 2, 3, 3}}) {
				for range 1 + rng.IntN(3) {
					c.spoil(rng)
				}
				args, _ := c.values()
				if m.routine == "ger" {
					args[2].SetZero() // With any other alpha, gonum may read outside the slices.
				}
				want := panicOf(func() { through(native{})(m, args) })
				args, read := c.values()
				before := read()
				require.Equal(t, want, panicOf(func() { impl(m, args) }), c)
				if want != nil {
					refusals[want] = true
					require.Equal(t, fmt.Sprint(before), fmt.Sprint(read()), "%v changed an operand", c)
				}
			}
			require.GreaterOrEqual(t, len(refusals), 3)
		})
		require.Equal(t, fallbacks, d.Stats().Fallbacks)
	})
}

// The data has no NaN, and no increment is negative, as gonum's faults lie there.
func TestGonumRouteKeepsGonumsBits(t *testing.T) {
	impl := through(NewBLAS(posed(t, twoCores), Auto))
	eachMethod(t, anyMethod, func(t *testing.T, m method) {
		for c := range m.calls(style{least: 30, sizes: []int{1, 4, 19}, busy: true}) {
			if slices.Contains(c.args, -1) || slices.Contains(c.args, -3) {
				continue
			}
			for _, arg := range c.args {
				if op, ok := arg.(*operand); ok {
					op.cells = scalars.Gaussian[complex128](1, len(op.cells))
					for i := range op.cells {
						if !op.output[i] && slices.Contains(op.output, true) {
							op.cells[i] = 0 // gonum's gemv may clear these.
						}
					}
				}
			}
			require.Equal(t, c.on(through(native{})), c.on(impl), c)
		}
	})
}

// Another goroutine may own the cells between an output's elements, so writing back their old values is a fault.
func TestOnlyElementsAreWrittenBack(t *testing.T) {
	for name, opts := range map[string][]device.Option{"as it is": nil, "as a GPU": {devtest.Pose(devtest.SmallGPU)}} {
		t.Run(name, func(t *testing.T) {
			impl := through(NewBLAS(devtest.OpenCL(t, opts...), Always))
			eachMethod(t, func(m method) bool { return m.name[0] == 'S' && m.signature.NumOut() == 0 }, func(t *testing.T, m method) {
				for c := range m.calls(style{only: 8, sizes: oneSmall.sizes, busy: true}) {
					args, _ := c.values()
					others := c.cellsBetweenOutputs(args)
					undo := cl.Inject(func(call string) cl.Status {
						if call == "clEnqueueNDRangeKernel" {
							for _, cell := range others {
								cell.SetFloat(99)
							}
						}
						return cl.Success
					})
					impl(m, args)
					undo()
					for _, cell := range others {
						require.True(t, c.idle || cell.Float() == 99, c)
					}
				}
			})
		})
	}
}

func (c *call) cellsBetweenOutputs(args []reflect.Value) (cells []reflect.Value) {
	for i, arg := range c.args {
		if op, ok := arg.(*operand); ok && slices.Contains(op.output, true) {
			for cell := range op.length {
				if !op.output[guardCells+cell] {
					cells = append(cells, args[i].Index(cell))
				}
			}
		}
	}
	return cells
}

// These are the ways in which LAPACK passes parts of one matrix, and some that are only common.
func TestOperandsInOneSlice(t *testing.T) {
	const n, half = 12, 6
	const right, below, corner = half, half * n, half*n + half
	for name, call := range map[string]func(impl BLAS, a []float32){
		"swap rows":       func(impl BLAS, a []float32) { impl.Sswap(n, a, 1, a[below:], 1) },
		"swap columns":    func(impl BLAS, a []float32) { impl.Sswap(n, a, n, a[1:], n) },
		"swap with self":  func(impl BLAS, a []float32) { impl.Sswap(n, a, n, a, n) },
		"copy over self":  func(impl BLAS, a []float32) { impl.Scopy(n, a, 1, a[3:], 1) },
		"add to self":     func(impl BLAS, a []float32) { impl.Saxpy(n, 2, a, 1, a, 1) },
		"rotate columns":  func(impl BLAS, a []float32) { impl.Srot(n, a, n, a[1:], n, 0.6, 0.8) },
		"eliminate":       func(impl BLAS, a []float32) { impl.Sger(n-1, n-1, -1, a[n:], n, a[1:], 1, a[n+1:], n) },
		"into a column":   func(impl BLAS, a []float32) { impl.Sgemv('N', n-1, half, 1, a[n:], n, a, 1, 0, a[n+half:], n) },
		"other triangle":  func(impl BLAS, a []float32) { impl.Strmv('U', 'N', 'U', half, a[n:], n, a[n:], n) },
		"band as general": func(impl BLAS, a []float32) { impl.Ssyr('U', 3, -1, a[1:], 1, a[4:], 3) },
		"trailing update": func(impl BLAS, a []float32) {
			impl.Sgemm('N', 'N', half, half, half, -1, a[below:], n, a[right:], n, 1, a[corner:], n)
		},
		"symmetric update":  func(impl BLAS, a []float32) { impl.Ssyrk('L', 'N', half, half, -1, a[below:], n, 1, a[corner:], n) },
		"solve for a block": func(impl BLAS, a []float32) { impl.Strsm('L', 'L', 'N', 'U', half, half, 1, a, n, a[right:], n) },
	} {
		t.Run(name, func(t *testing.T) {
			want := scalars.Gaussian[float32](1, n*n)
			call(native{}, want)
			devtest.Devices(t, func(t *testing.T, d *device.Device) {
				for _, room := range []int64{0, 200} {
					got := scalars.Gaussian[float32](1, n*n)
					devtest.RanKernel(t, d, func() error { call(withRoom(d, room), got); return nil })
					require.InDeltaSlice(t, want, got, 1e-4)
				}
			})
		})
	}
}

func TestConcurrentCallers(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		impl, reference := through(NewBLAS(d, Always)), fixedGonum(t)
		devtest.RanKernel(t, d, func() error {
			var group sync.WaitGroup
			for _, name := range []string{"Sdot", "Sger", "Sger", "Stpsv", "Sgemm", "Sgemm", "Ssyrk", "Strsm"} {
				group.Go(func() {
					for c := range methodNamed(name).calls(style{only: 25, sizes: []int{20, 31, 40}, busy: true}) {
						c.requireAgreement(goingOn{t}, c.on(reference), c.on(impl))
					}
				})
			}
			group.Wait()
			return nil
		})
	})
}

// goingOn lets a goroutine other than the test's own report a failure.
type goingOn struct{ assert.TestingT }

func (goingOn) FailNow() {}

func TestCallThatStaysWithGonumAllocatesNothingMore(t *testing.T) {
	impl := newAdapter(posed(t, twoCores), Auto)
	eachMethod(t, anyMethod, func(t *testing.T, m method) {
		for c := range m.calls(style{only: 4, sizes: []int{3}, busy: true}) {
			args, _ := c.values()
			if m.routine != "ger" || !slices.Contains(c.args, -1) && !slices.Contains(c.args, -3) {
				require.Equal(t, testing.AllocsPerRun(1, bound(&native{}, m, args)), testing.AllocsPerRun(1, bound(impl, m, args)), c)
			}
		}
	})

	const k = 1 << 20 // Large enough to be weighed up.
	a, c := make([]complex64, 2*k), make([]complex64, 4)
	require.Zero(t, testing.AllocsPerRun(1, func() {
		impl.Cgemm(blas.NoTrans, blas.Trans, 2, 2, k, 1, a, k, a, k, 0, c, 2)
		impl.Cherk(blas.Upper, blas.NoTrans, 2, k, 1, a, k, 0, c, 2)
		impl.Chemm(blas.Left, blas.Upper, 2, k, 1, c, 2, a, k, 0, a, k)
		impl.Ctrmm(blas.Left, blas.Upper, blas.NoTrans, blas.Unit, 2, k, 1, c, 2, a, k)
	}))
}
