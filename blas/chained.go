package blas

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// knownAnswer checks that the work-groups of a chained variant hear from each other, which no driver promises.
func (su *suite) knownAnswer(s *engine.Stream, key suiteKey) error {
	if key.family == kernels.Trsv {
		// With a triangle of ones, and n ones on the right, x is a one and then zeros.
		const n = 300
		return su.overOnes(s, su.typ, n, func(ones, x matrix) error {
			x.row = 1
			return su.solveChained(triangular{s: s, a: triangleOf(ones, Lower, n), b: x, columns: 1, batch: 1})
		}, 1)
	}
	stored := su.typ
	if key.narrow {
		stored = kernels.Float32
	}
	// Whatever the row says, a sum this long is shared among several groups.
	const groups = 4
	shared, n := *su, groups*su.items*su.Params["EACH"]
	shared.Suite = new(*su.Suite)
	shared.Params = kernels.Params{"EACH": su.Params["EACH"], "fill": groups, "least": 256, "terms": su.Params["EACH"]}
	sum := func() error {
		return su.overOnes(s, stored, 1, func(ones, sum matrix) error {
			return reduction{op: opDot, rows: 1, n: n, x: ones, y: ones, result: sum}.on(s, &shared)
		}, float64(n))
	}
	return cmp.Or(sum(), sum()) // The second finds the count as the first has left it.
}

// overOnes gives run a matrix whose every element is 1, of the type stored, and n ones to overwrite.
// They must become first, and then zeros.
func (su *suite) overOnes(s *engine.Stream, stored kernels.Type, n int, run func(ones, result matrix) error, first float64) error {
	one, err := s.Upload(stored, engine.Flat(element(stored, 1)), 1)
	if err != nil {
		return err
	}
	defer one.Buf.Close()
	got := slices.Repeat(element(su.typ, 1), n)
	result, err := s.Upload(su.typ, engine.Flat(got), n)
	if err != nil {
		return err
	}
	defer result.Buf.Close()
	if err := run(matrix{buf: one.Buf}, matrix{buf: result.Buf}); err != nil {
		return err
	}
	if err := s.Read(engine.Flat(got), result); err != nil {
		return err
	}
	want := make([]byte, len(got))
	if copy(want, element(su.typ, first)); !bytes.Equal(got, want) {
		return fmt.Errorf("the %s variant is %w: it failed its known-answer check", su.Variant, engine.ErrUnfit)
	}
	return nil
}

// element returns the bytes of a real number as an element of type t.
func element(t kernels.Type, x float64) []byte {
	if t.IsDouble() {
		return engine.Bytes([]float64{x, 0})[:t.Size()]
	}
	return engine.Bytes([]float32{float32(x), 0})[:t.Size()]
}
