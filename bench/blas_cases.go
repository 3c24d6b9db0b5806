package bench

import "github.com/clnum/clnum/kernels"

func blasRoutines() map[string]routine {
	return map[string]routine{
		"sgemm": {kernels.Gemm, gemmOptions, describeGemm[float32]},
		"dgemm": {kernels.Gemm, gemmOptions, describeGemm[float64]},
		"cgemm": {kernels.Gemm, gemmOptions, describeGemm[complex64]},
		"zgemm": {kernels.Gemm, gemmOptions, describeGemm[complex128]},
		"mul":   {kernels.Gemm, nil, describeMul},
	}
}

// blasTimeCases returns the headline cases, and then small, odd, skinny, batched and complex ones.
func blasTimeCases(t kernels.Target) (headline, assorted []Case) {
	if t.Kind == kernels.GPU && !t.Unified {
		return list([]string{"cuBLAS", "CLBlast"},
				"sgemm/4096", "dgemm/4096", "sgemm/4096/variant=portable", "dgemm/4096/variant=portable", "mul/4096"),
			list([]string{"cuBLAS"}, "sgemm/64", "sgemm/2001", "sgemm/65536x64x64", "sgemm/32/batch=16384", "cgemm/2048")
	}
	rivals, names := []string{"OpenBLAS"}, []string{"sgemm/1024", "dgemm/1024", "mul/1024"}
	if t.Kind != kernels.Host {
		names = append(names, "sgemm/2001", "dgemm/2001")
	}
	return list(rivals, names...),
		list(rivals, "sgemm/64", "dgemm/333x517x129/nt", "sgemm/16384x64x64", "sgemm/32/batch=2048", "zgemm/384")
}

func blasCheckNames(t kernels.Target) (names []string) {
	large := "517x389x301"
	if t.Kind == kernels.GPU {
		large = "1291x1237x389" // Enough elements for the largest tiles.
	}
	for _, routine := range []string{"sgemm", "dgemm", "cgemm", "zgemm"} {
		for _, rest := range []string{"1x1x1", large, "67x45x4099/tn/update", "131x263x293/batch=3/update/views"} {
			names = append(names, routine+"/"+rest)
		}
	}
	return names
}

func blasSliceNames() []string {
	return []string{"mul/701x613x659", "sgemm/701x613x659/nt/update/use", "cgemm/301x313x359/tn/update/use", "zgemm/301x313x359/tt/use"}
}
