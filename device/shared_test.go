package device_test

import (
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/internal/devtest"
)

func newShared(t *testing.T, s *device.Stream, shape ...int) device.Shared[int32] {
	a, err := device.NewShared[int32](s, shape...)
	require.NoError(t, err)
	return a
}

func borrowed(t *testing.T, s *device.Stream, a device.Shared[int32]) (values []int32) {
	require.NoError(t, a.Read(s, func(lent []int32) error {
		values = slices.Clone(lent)
		return nil
	}))
	return values
}

func setTo(values ...int32) func([]int32) error {
	return func(lent []int32) error {
		copy(lent, values)
		return nil
	}
}

func TestSharedArraysAgreeAndMoveOnlyWhatTheyMust(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s := d.Stream()
		other, err := d.NewStream()
		require.NoError(t, err)
		before := d.Stats()
		a, b := newShared(t, s, 2, 2), newShared(t, s, 2, 2)
		require.Equal(t, []int32{0, 0, 0, 0}, borrowed(t, s, a))
		require.NoError(t, a.Write(s, setTo(1, 2, 3, 4)))
		devtest.RanKernel(t, d, func() error { return device.Copy(other, b.Array(), a.Array().T()) })
		require.Equal(t, []int32{1, 3, 2, 4}, borrowed(t, s, b))
		require.Equal(t, []int32{1, 3, 2, 4}, borrowed(t, other, b))
		require.NoError(t, b.Write(other, setTo(9)))
		require.NoError(t, device.Copy(s, a.Array(), b.Array()))
		require.NoError(t, a.Write(other, setTo(7, 8)))
		require.Equal(t, []int32{7, 8, 2, 4}, borrowed(t, s, a))
		require.NoError(t, errors.Join(a.Close(), b.Close(), other.Close()))

		after, up, down := d.Stats(), int64(3*16), int64(2*16)
		if devtest.Engine(d).Unified {
			up, down = 0, 0
		}
		require.Equal(t, []int64{up, down}, []int64{after.BytesUp - before.BytesUp, after.BytesDown - before.BytesDown})
		require.LessOrEqual(t, after.LiveBytes, before.LiveBytes)
		require.Empty(t, borrowed(t, s, newShared(t, s, 0, 3)))
	})
}

func TestALentArrayRefusesOtherUses(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		const lent = "a shared array is lent"
		s := d.Stream()
		a, mine := newShared(t, s, 2), errors.New("mine")
		require.ErrorIs(t, a.Write(s, func(values []int32) error {
			values[1] = 5
			require.ErrorContains(t, a.Array().Set(s, []int32{1, 1}), lent)
			require.ErrorContains(t, a.Read(s, setTo()), lent)
			require.ErrorContains(t, d.Close(), "the device stays open")
			return mine
		}), mine)
		require.NoError(t, a.Read(s, func([]int32) error {
			require.ErrorContains(t, a.Write(s, setTo(1)), lent)
			require.Equal(t, []int32{0, 5}, borrowed(t, s, a))
			return nil
		}))
		require.Panics(t, func() {
			_ = a.Write(s, func(values []int32) error {
				values[0] = 4
				panic("mine")
			})
		})
		require.Equal(t, []int32{4, 5}, devtest.Download(t, s, a.Array()))
		require.ErrorContains(t, device.Shared[int32]{}.Read(s, setTo()), "the zero value")
	})
}

func TestClosingDuringALoan(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		s, err := d.NewStream()
		require.NoError(t, err)
		a := newShared(t, s, 1000)
		require.NoError(t, a.Write(s, func(values []int32) error {
			values[0] = 6
			return s.Close()
		}))
		require.Equal(t, []int32{6}, devtest.Download(t, d.Stream(), a.Array().Slice(0, 0, 1)))
		var next device.Array[int32]
		require.NoError(t, a.Write(d.Stream(), func(values []int32) error {
			require.NoError(t, a.Close())
			next = devtest.Upload(t, d.Stream(), make([]int32, 1000))
			values[999] = 1
			return nil
		}))
		require.Equal(t, make([]int32, 1000), devtest.Download(t, d.Stream(), next))
		require.ErrorIs(t, a.Read(d.Stream(), setTo()), device.ErrClosed)
	})
}

func TestSharedArraysFromManyGoroutines(t *testing.T) {
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		common := newShared(t, d.Stream(), 3)
		require.NoError(t, common.Array().Set(d.Stream(), []int32{1, 2, 3}))
		var group sync.WaitGroup
		for range 4 {
			s, err := d.NewStream()
			require.NoError(t, err)
			own := newShared(t, s, 2)
			group.Go(func() {
				for i := range int32(50) {
					assert.NoError(t, own.Write(s, setTo(i)))
					assert.NoError(t, device.Copy(s, own.Array().Index(0, 1), own.Array().Index(0, 0)))
					assert.NoError(t, own.Read(s, func(mine []int32) error {
						return common.Read(s, func(ours []int32) error {
							assert.Equal(t, []int32{i, i, 1, 2, 3}, slices.Concat(mine, ours))
							return nil
						})
					}))
				}
			})
		}
		group.Wait()
	})
}

// Each OpenCL call of a shared array's life fails in turn.
func TestSharedArraysLeakNothing(t *testing.T) {
	which := device.Select(devtest.Selector(t))
	devtest.Alone(t, func() {
		for _, pose := range []device.Option{nil, devtest.Pose(devtest.SmallGPU)} {
			for failing, calls := 1, 1; failing <= calls; failing++ {
				d, err := device.Open(which, pose)
				require.NoError(t, err)
				calls = 0
				undo := cl.Inject(func(string) cl.Status {
					if calls++; calls == failing {
						return cl.OutOfResources
					}
					return cl.Success
				})
				s := d.Stream()
				a, err := device.NewShared[int32](s, 2)
				if err == nil {
					err = errors.Join(a.Write(s, setTo(1)), device.Copy(s, a.Array().Index(0, 1), a.Array().Index(0, 0)), a.Write(s, setTo(2)))
				}
				undo()
				if failing > calls {
					require.NoError(t, err)
					require.Equal(t, []int32{2, 1}, borrowed(t, s, a))
				}
				require.NoError(t, d.Close())
				require.Zero(t, cl.Live(), "call %d", failing)
			}
		}
	})
}
