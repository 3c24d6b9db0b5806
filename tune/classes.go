package tune

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/kernels/fft"
)

var scalarTypes = []kernels.Type{kernels.Float32, kernels.Float64, kernels.Complex64, kernels.Complex128}

// classesFor returns the classes of a device, by falling weight.
func classesFor(t kernels.Target) (all []class) {
	for _, typ := range scalarTypes {
		if typ.IsDouble() && !t.Float64 {
			continue
		}
		n := namer{typ, sizesFor(t)}
		blas := slices.Concat(n.gemm(), n.suites(), []class{n.offload()})
		if typ.IsComplex() {
			for i := range blas {
				blas[i].weight /= 4 // Few programs use complex BLAS.
			}
			blas = append(blas, n.fft()...)
		}
		if typ == kernels.Float64 {
			blas = append(blas, n.lapackOffload()...)
		}
		if typ == kernels.Complex128 {
			blas = append(blas, n.fftOffload())
		}
		for _, c := range blas {
			c.typ = typ
			all = append(all, c)
		}
	}
	slices.SortStableFunc(all, func(a, b class) int { return cmp.Compare(b.weight, a.weight) })
	return all
}

// sizes are large enough to fill a device and leave its caches, and small enough to time in some milliseconds.
type sizes struct {
	side     int // Of a product.
	order    int // Of the matrix in a level 2 routine.
	elements int // Of a batch of transforms. A vector has four times as many.
}

func sizesFor(t kernels.Target) sizes {
	switch t.Tier() {
	case kernels.DiscreteGPU:
		return sizes{3072, 4096, 1 << 23}
	case kernels.ManyUnits:
		return sizes{1536, 3072, 1 << 22}
	}
	return sizes{768, 2048, 1 << 20}
}

// namer makes the classes of one type.
type namer struct {
	typ kernels.Type
	sizes
}

// named puts the letter of the type before each case of a list, as in sgemm. A case may have another place for it,
// marked by a question mark, or a name for real types and one for complex types, divided by a bar.
func (n namer) named(format string, args ...any) (names []string) {
	letter := string("sdcz"[slices.Index(scalarTypes, n.typ)])
	for name := range strings.FieldsSeq(fmt.Sprintf(format, args...)) {
		routine, rest, _ := strings.Cut(name, "/")
		if forReal, forComplex, ok := strings.Cut(routine, "|"); ok && n.typ.IsComplex() {
			routine = forComplex
		} else {
			routine = forReal
		}
		if !strings.Contains(routine, "?") {
			routine = "?" + routine
		}
		names = append(names, strings.Replace(routine, "?", letter, 1)+"/"+rest)
	}
	return names
}

func (n namer) product(m, width, k, batch int, options string) timed {
	return timed{n.named("gemm/%dx%dx%d/batch=%d%s", m, width, k, batch, options)[0], kernels.Shape{M: m, N: width, K: k, Batch: batch}}
}

func (n namer) gemm() []class {
	type bounds = kernels.Bounds
	const thin, deep = 96, 1024 // The least side that is not thin, and the least depth that is deep.
	side, long, p := n.side, n.side*n.side/64, n.product
	large := float64(side * side / 3)
	classes := []class{
		{
			name: "large", weight: 16, min: bounds{M: thin, N: thin, K: thin, Outputs: large},
			cases: []timed{p(side, side, side, 1, ""), p(side*3/4+1, side*7/8+3, side/2+5, 1, "/nt")},
		},
		{
			name: "medium", weight: 8, min: bounds{M: thin, N: thin, K: thin}, max: bounds{Outputs: large - 1},
			cases: []timed{p(side/3, side/3, side/3, 1, ""), p(side/2+3, side/2-5, side/2+1, 1, "/tn"), p(131, 117, 203, 1, "")},
		},
		{
			name: "shallow", weight: 4, min: bounds{M: thin, N: thin}, max: bounds{K: thin - 1},
			cases: []timed{p(side, side, 64, 1, "/update"), p(side+5, side/2+3, 13, 1, "/nt"), p(200, 180, 40, 1, "")},
		},
		{
			name: "tall", weight: 3, min: bounds{M: thin}, max: bounds{N: thin - 1},
			cases: []timed{p(long, 64, 64, 1, ""), p(2*side+1, 9, side+3, 1, ""), p(side, 40, side, 1, "/tn")},
		},
		{
			name: "wide", weight: 3, min: bounds{N: thin}, max: bounds{M: thin - 1},
			cases: []timed{p(64, long, 64, 1, ""), p(9, 2*side+1, side+3, 1, ""), p(40, side, side, 1, "/nt")},
		},
		{
			name: "batched", weight: 3, min: bounds{Batch: 16}, max: bounds{M: thin - 1, N: thin - 1, K: deep - 1},
			cases: []timed{p(32, 32, 32, side, ""), p(7, 9, 8, 8*side, ""), p(70, 61, 90, side/8, "/nt")},
		},
		{
			name: "deep", weight: 2, min: bounds{K: deep}, max: bounds{M: thin - 1, N: thin - 1},
			cases: []timed{p(64, 64, 4*long, 1, "/tn"), p(17, 23, 4*long+1, 1, "/nt"), p(80, 50, 2*deep, 1, "")},
		},
	}
	for i := range classes {
		classes[i].family = kernels.Gemm
		// The fifth has whole, aligned tiles, which have a loop of their own.
		classes[i].ragged = n.named(`gemm/1x1x1 gemm/277x331x549 gemm/67x45x4099/tn/update gemm/131x263x293/tt/batch=3/update/views
			gemm/256x256x256/nt gemm/256x256x256/tn gemmt/149x277/lower/update`)
	}
	return classes
}

// suites are the families in which one row serves every shape of a type.
func (n namer) suites() []class {
	order, vector := n.order, 4*n.elements
	suite := func(f *kernels.Family, weight float64, cases, ragged []string) class {
		c := class{family: f, weight: weight, ragged: ragged}
		for _, name := range cases {
			c.cases = append(c.cases, timed{name: name})
		}
		return c
	}
	return []class{
		suite(kernels.MatVec, 5,
			n.named("gemv/%d gemv/%[1]d/t gemv/%dx200 gemv/%d ger|geru/%[1]d", order, order*order/256, order/4+1),
			n.named(`gemv/1x1 gemv/701x613 gemv/613x701/t/update gemv/131x151/t/batch=3/update/views gemv/3x40009 gemv/40009x19/t
				gbmv/701x613/band=47 trmv/613/lower/unit tpmv/331/t ger|gerc/131x151/views syr2|her2/331/lower`)),
		suite(kernels.Trsm, 4,
			n.named("trsm/%d trsm/%[1]d/right/lower trsm/%dx%d/lower trsm/32/batch=%[1]d", n.side, n.side/3+1, n.side/8+1),
			n.named("trsm/1x1 trsm/613x149 trsm/277x331/right/lower/t trsm/67x45/lower/unit/batch=3/update/views")),
		suite(kernels.Map, 2,
			n.named("axpy/%d axpy/%d omatcopy/%d/t", vector, vector/32+1, order),
			n.named("axpy/1 axpy/100003 rot/1031/views swap/1031 geam/131x151/tn/batch=3/views omatcopy/701x613/t dgmm/37x5 geam/16x19/nt")),
		suite(kernels.Reduce, 2,
			n.named("dot|dotc/%d dot|dotc/%d sum/300/batch=%d", vector, vector/32+1, vector/1024),
			n.named("dot|dotc/1 dot|dotc/1000003 dot|dotc/1031/batch=3/views sum/37/batch=1031 i?amax/100003 i?amin/1031/batch=3/views")),
		suite(kernels.Symv, 1.5,
			n.named("symv|hemv/%d symv|hemv/%d/lower", order, order/4+1),
			n.named("symv|hemv/1 symv|hemv/701 symv|hemv/151/lower/batch=3/update/views sbmv|hbmv/1031/band=47 spmv|hpmv/331/lower")),
		suite(kernels.Trsv, 1.5,
			n.named("trsv/%d/lower trsv/%[1]d/t trsv/%d", order, order/4+1),
			n.named("trsv/1 trsv/1531 trsv/1031/lower/t/unit trsv/151/batch=3/views tbsv/1031/band=47/lower tpsv/613/t")),
	}
}

// fft has no class for a small job, whose time is that of a launch, and which shares one program among all lengths.
func (n namer) fft() []class {
	type bounds = kernels.Bounds
	const least, short, long = 1 << 18, 512, 8192
	batch := func(length int, options string) timed {
		return timed{n.named("fft/%d/batch=%d%s", length, n.elements/length, options)[0], kernels.Shape{M: 1, N: length, K: 1, Batch: n.elements / length}}
	}
	// A real transform is a complex one of half the length.
	reals := func(length int) timed {
		name := namer{typ: n.typ.Real()}.named("fft/%d/batch=%d", 2*length, n.elements/length)[0]
		return timed{name, kernels.Shape{M: 2, N: length, K: 1, Batch: n.elements / length}}
	}
	filtered := func(name string, length int) timed {
		return timed{n.named("%s/batch=%d", name, n.elements/length)[0], kernels.Shape{M: 1, N: length, K: 2, Batch: n.elements / length}}
	}
	// The columns of an image are transforms across signals.
	image := func(height, width int) timed {
		images := max(n.elements/(height*width), 1)
		return timed{n.named("fft/%dx%d/batch=%d", height, width, images)[0], kernels.Shape{M: 1, N: height, K: 1, Batch: images * width}}
	}
	classes := []class{
		{
			name: "medium", weight: 8, min: bounds{N: short + 1}, max: bounds{N: long, K: 1},
			cases: []timed{batch(1024, ""), batch(4096, ""), batch(1000, "/inverse"), reals(2048), image(1080, 960)},
		},
		{name: "short", weight: 5, max: bounds{N: short, K: 1}, cases: []timed{batch(256, ""), batch(60, ""), reals(256), image(480, 320)}},
		{name: "long", weight: 5, min: bounds{N: long + 1}, max: bounds{K: 1}, cases: []timed{batch(1<<16, ""), batch(1<<20, ""), batch(1e5, "")}},
		{
			name: "filtered", weight: 3, min: bounds{K: 2},
			cases: []timed{filtered("conv/1024x1024/circular", 1024), filtered("fft/1019", 2048), filtered("fft/10007", 20480)},
		},
	}
	for i := range classes {
		c := &classes[i]
		c.family, c.min.Outputs = fft.Family, least
		c.ragged = append(n.named("fft/1001/batch=37 fft/35x39/batch=3/inverse/views fft/46080/batch=3/inverse/inplace fft/1019/batch=7"),
			namer{typ: n.typ.Real()}.named("fft/1000/batch=19/inverse")...)
	}
	return classes
}
