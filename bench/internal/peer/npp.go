package peer

import (
	"errors"
	"fmt"

	"github.com/clnum/clnum/bench/internal/native"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// Image makes the last operand from the first. Both are contiguous images of one type.
type Image struct {
	Type     kernels.Type
	Channels int
	From, To ImageSize
	// Gaussian, if set, holds the weights of a blur along both axes, with a replicated border.
	Gaussian []float32
	// Resize says how to scale the image otherwise.
	Resize Interpolation
}

func (Image) isRoutine() {}

// ImageSize is an NppiSize.
type ImageSize struct{ Width, Height int32 }

// Interpolation is an NppiInterpolationMode.
type Interpolation int32

// The interpolations.
const (
	Nearest     Interpolation = 1
	Linear      Interpolation = 2
	Cubic       Interpolation = 4
	Supersample Interpolation = 8
)

type nppPoint struct{ x, y int32 }

type nppRect struct{ x, y, width, height int32 }

// nppContext is an NppStreamContext.
type nppContext struct {
	stream                                         uintptr
	device, units, threadsPerUnit, threadsPerGroup int32
	sharedPerGroup                                 uintptr
	major, minor, streamFlags, reserved            int32
}

type npp struct {
	filters, geometry *native.Library
	context           nppContext
}

func loadNPP(s Settings) (*Peer, error) {
	gpu, core, err := openCUDA(s.Device, "nppc", "13", "12")
	if err != nil {
		return nil, err
	}
	var lib npp
	var filtersErr, geometryErr, contextErr error
	lib.filters, filtersErr = native.Open("nppif", "13", "12")
	lib.geometry, geometryErr = native.Open("nppig", "13", "12")
	lib.context, contextErr = defaultStream(gpu)
	if err := errors.Join(filtersErr, geometryErr, contextErr); err != nil {
		return nil, err
	}
	return serving(core.File, gpu.memory, lib.plan), nil
}

func defaultStream(gpu cuda) (c nppContext, err error) {
	var shared int32
	// The keys are values of cudaDeviceAttr.
	for attribute, value := range map[int32]*int32{1: &c.threadsPerGroup, 8: &shared, 16: &c.units, 39: &c.threadsPerUnit, 75: &c.major, 76: &c.minor} {
		err = errors.Join(err, gpu.do("cudaDeviceGetAttribute", value, attribute, gpu.ordinal))
	}
	c.device, c.sharedPerGroup = gpu.ordinal, uintptr(shared)
	return c, err
}

func (lib npp) plan(r Image, operands []uintptr, m memory) (p plan, err error) {
	const replicate = int32(2)
	src, dst, pixel := operands[0], operands[1], int32(r.Channels*r.Type.Size())
	suffix := fmt.Sprintf("_%s_C%dR_Ctx", map[kernels.Type]string{kernels.Uint8: "8u", kernels.Uint16: "16u", kernels.Float32: "32f"}[r.Type], r.Channels)
	if r.Gaussian == nil {
		if (r.To.Width < r.From.Width || r.To.Height < r.From.Height) && r.Resize != Nearest && r.Resize != Supersample {
			p.note = "its weights may not widen to shrink, which is less work"
		}
		p.call, err = lib.geometry.BindStatus("nppiResize"+suffix,
			src, r.From.Width*pixel, r.From, nppRect{0, 0, r.From.Width, r.From.Height},
			dst, r.To.Width*pixel, r.To, nppRect{0, 0, r.To.Width, r.To.Height}, int32(r.Resize), lib.context)
		return p, err
	}
	weights, err := m.alloc(len(engine.Bytes(r.Gaussian)))
	if err != nil {
		return p, err
	}
	if err := m.write(len(operands), engine.Bytes(r.Gaussian)); err != nil {
		return p, err
	}
	p.call, err = lib.filters.BindStatus("nppiFilterGaussAdvancedBorder"+suffix,
		src, r.From.Width*pixel, r.From, nppPoint{}, dst, r.To.Width*pixel, r.To, int32(len(r.Gaussian)), weights, replicate, lib.context)
	return p, err
}
