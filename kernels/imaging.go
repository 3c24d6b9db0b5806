package kernels

// Imaging is the family behind package imaging. Its sources describe its parameters.
var Imaging = &Family{Name: "imaging", Variants: map[string]func(Target, Type, Params) error{Portable: fitsLines, OneItem: fitsLines}}

func fitsLines(t Target, _ Type, p Params) error {
	return t.Allows(p["ITEMS"], p["ROWS"]*p["LINE"]*Float32.Size())
}

// ImagingKernel is a kernel of [Imaging]. Each is a program that serves every type of sample, and is built at its own
// first use, so each has its own copy of the family.
type ImagingKernel struct {
	Family
	Kernel string // Also the name of its file.
	rank   int    // The parameter of imaging/window.cl.
}

// The kernels of [Imaging].
var (
	ImageSlide         = &ImagingKernel{*Imaging, "slide", 0}
	ImageSlideRank     = &ImagingKernel{*Imaging, "slide", 1}
	ImageSeparable     = &ImagingKernel{*Imaging, "separable", 0}
	ImageSeparableRank = &ImagingKernel{*Imaging, "separable", 1}
	ImageMedian        = &ImagingKernel{*Imaging, "median", 0}
	ImageResize        = &ImagingKernel{*Imaging, "resize", 0}
	ImageWarp          = &ImagingKernel{*Imaging, "warp", 0}
	ImageConvert       = &ImagingKernel{*Imaging, "convert", 0}
	ImageThreshold     = &ImagingKernel{*Imaging, "threshold", 0}
	ImageIntegral      = &ImagingKernel{*Imaging, "integral", 0}
)

// Program returns the program of a variant of k, and the name of its one kernel. t is [Float32], or the type of an
// integral image.
func (k *ImagingKernel) Program(_ Target, variant string, t Type, p Params) (Program, []string) {
	macros := p.macros()
	macros["RANK"], macros["BITS"] = k.rank, 0
	if t != t.Real() {
		macros["BITS"] = 8 * t.Size()
	}
	source := Source(t, macros, "imaging/picture.cl", "imaging/window.cl", "imaging/"+k.Kernel+".cl")
	return Program{Name: k.Name + "/" + variant, Source: source}, []string{k.Kernel}
}
