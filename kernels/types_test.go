package kernels

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func checkType[T Element](t *testing.T) {
	want, got := reflect.TypeFor[T](), TypeOf[T]()
	require.Equal(t, want.Name(), got.String())
	require.EqualValues(t, want.Size(), got.Size())
	var parsed Type
	require.NoError(t, parsed.UnmarshalText([]byte(want.Name())))
	require.Equal(t, got, parsed)
}

func TestTypesAgreeWithGo(t *testing.T) {
	for _, check := range []func(*testing.T){
		checkType[float32], checkType[float64], checkType[complex64], checkType[complex128],
		checkType[int8], checkType[int16], checkType[int32], checkType[int64],
		checkType[uint8], checkType[uint16], checkType[uint32], checkType[uint64],
	} {
		check(t)
	}
}

func TestSourceDefinesItsMacrosInOneOrder(t *testing.T) {
	const want = "#define A 1\n#define COMPLEX 1\n#define DOUBLE 0\n#define Z -2\n#line 1 \"scalar.cl\"\n"
	source := Source(Complex64, Params{"Z": -2, "A": 1}, "device/copy.cl")
	require.Equal(t, want, source[:len(want)], "the text is the cache's key")
	require.True(t, strings.HasSuffix(source, File("device/copy.cl")))
}
