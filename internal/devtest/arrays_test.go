package devtest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
)

// witness notes a failure in place of the test.
type witness struct{ failed bool }

func (w *witness) Errorf(string, ...any) { w.failed = true }
func (w *witness) FailNow()              {}

func TestGuardedHoldsItsValuesAndNoticesAStrayWrite(t *testing.T) {
	s := Open(t, device.Select("host")).Stream()
	values := []complex64{1 + 1i, 2, 3, 4, 5i, 6}
	for _, layout := range []Layout{{}, {Offset: 1, Pad: 2, Gap: 1, Order: []int{1, 0}, Reverse: []int{0}, Conj: true}} {
		g := NewGuarded(t, s, values, layout, 2, 3)
		require.Equal(t, values, Download(t, s, g.Array))
		require.Equal(t, values, g.Result(t, s))

		require.NoError(t, g.whole.Index(0, guardCells-1).Set(s, NaNs[complex64](1)))
		var w witness
		g.Result(&w, s)
		require.True(t, w.failed, "an ordinary NaN is not a guard")
	}
}
