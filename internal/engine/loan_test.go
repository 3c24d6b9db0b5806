package engine_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/internal/devtest"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

func TestBorrowKeepsOnlyKernelsThatAreRecentOrHeld(t *testing.T) {
	s := devtest.OpenCL(t).Stream()
	d, a := inner(s).Device(), cell(t, s, 0)
	d.KeepRecent(2)
	var built string
	borrow := func(key string) *engine.Loan {
		l, err := d.Borrow(key, "slow_copy", func() kernels.Program {
			built += key
			return slowCopy
		})
		require.NoError(t, err)
		return l
	}
	use := func(l *engine.Loan) {
		buf := viewOf(a).Buf
		require.NoError(t, inner(s).Launch(l.Kernel, engine.Grid{Groups: 1, Size: 1}, engine.Out(buf), engine.In(buf), engine.Int(1), engine.Int(0)))
		l.Return()
	}
	held := borrow("a")
	for _, key := range []string{"b", "b", "c", "c", "b"} {
		use(borrow(key))
	}
	use(held)
	require.Equal(t, "abcb", built)
	require.Equal(t, [2]int{2, 2}, d.Built())
	require.Equal(t, 6, valueOf(t, s, a))

	_, err := d.Borrow("d", "missing", func() kernels.Program { return slowCopy })
	require.Error(t, err)
	require.Equal(t, [2]int{2, 2}, d.Built())
	use(borrow("d"))
}
