//go:build !noopencl && (linux || darwin) && (amd64 || arm64)

package dropin

import (
	"cmp"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/ebitengine/purego"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
)

func TestAgainstTheReferenceBLAS(t *testing.T) {
	reference := netlib(t)
	devtest.Devices(t, func(t *testing.T, d *device.Device) {
		impl := through(NewBLAS(d, Always))
		style := style{least: 60, sizes: []int{0, 1, 1, 2, 2, 3, 3, 4, 5, 7, 8, 9, 16, 17, 33, 70}}
		if d.Info().Kind == device.Host { // The gonum route, whose faults hide in single combinations of flags and factors.
			style.least = 500
		}
		eachMethod(t, anyMethod, func(t *testing.T, m method) {
			for c := range m.calls(style) {
				c.requireAgreement(t, c.on(reference), c.onDevice(t, d, impl))
			}
		})
	})
}

// netlib returns the reference BLAS, through its C interface. It is looked for
// by its full path, since the libblas.so.3 that the loader finds may be any BLAS.
func netlib(t *testing.T) implementation {
	const variable = "CLNUM_REFERENCE_BLAS"
	debian, _ := filepath.Glob("/usr/lib/*/blas/libblas.so.3")
	path := cmp.Or(append([]string{os.Getenv(variable)}, debian...)...)
	if path == "" && os.Getenv("CI") == "" {
		t.Skipf("no reference BLAS: install libblas3, or set %s", variable)
	}
	require.NotEmpty(t, path, "CI is set and there is no reference BLAS")
	library, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	require.NoError(t, err)

	functions := map[string]reflect.Value{}
	invoke := func(name string, args []reflect.Value, results ...reflect.Type) []reflect.Value {
		if _, ok := functions[name]; !ok {
			var types []reflect.Type
			for _, arg := range args {
				types = append(types, arg.Type())
			}
			f := reflect.New(reflect.FuncOf(types, results, false))
			purego.RegisterLibFunc(f.Interface(), library, "cblas_"+strings.ToLower(name))
			functions[name] = f.Elem()
		}
		return functions[name].Call(args)
	}
	return func(m method, args []reflect.Value) []reflect.Value {
		var inC []reflect.Value
		if m.level() > 1 {
			const rowMajor int32 = 101
			inC = append(inC, reflect.ValueOf(rowMajor))
		}
		for _, arg := range args {
			inC = append(inC, forC(arg))
		}
		switch {
		case (m.routine == "gemv" || m.routine == "gbmv") && args[1].Int()*args[2].Int() == 0:
			return nil // BLAS does nothing here, but its C interface may loop for ever as it conjugates a vector.
		case m.signature.NumOut() == 0:
			return invoke(m.name, inC)
		case m.routine == "dotu" || m.routine == "dotc":
			sum := reflect.New(m.signature.Out(0))
			invoke(m.name+"_sub", append(inC, sum))
			return []reflect.Value{sum.Elem()}
		case m.routine == "nrm2" && args[2].Int() < 0:
			return []reflect.Value{reflect.Zero(m.signature.Out(0))} // To gonum's interface the vector is empty.
		case m.routine == "amax" && (args[0].Int() == 0 || args[2].Int() < 0):
			return []reflect.Value{reflect.ValueOf(-1)} // C has no way to say that there is no element.
		}
		return invoke(m.name, inC, m.signature.Out(0))
	}
}

var flagsInC = map[any]int32{
	blas.NoTrans: 111, blas.Trans: 112, blas.ConjTrans: 113, blas.Upper: 121, blas.Lower: 122,
	blas.NonUnit: 131, blas.Unit: 132, blas.Left: 141, blas.Right: 142,
}

func forC(v reflect.Value) reflect.Value {
	switch v.Kind() {
	case reflect.Uint8:
		return reflect.ValueOf(flagsInC[v.Interface()])
	case reflect.Int:
		return reflect.ValueOf(int32(v.Int()))
	case reflect.Slice:
		return reflect.ValueOf(v.UnsafePointer())
	case reflect.Complex64, reflect.Complex128:
		return v.Addr()
	case reflect.Struct: // The flag of rotm, and then its matrix.
		h := v.Field(1)
		flag := v.Field(0).Convert(h.Type().Elem())
		return forC(reflect.AppendSlice(reflect.Append(h.Slice(0, 0).Slice3(0, 0, 0), flag), h.Slice(0, 4)))
	}
	return v
}
