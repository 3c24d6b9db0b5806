package fft

import "github.com/clnum/clnum/kernels"

// Offload decides whether a transform of Go slices is worth sending to a device. Its parameters predict both times:
//
//	STEP_PS   the host's time, at its best, for one step of dft.GonumSteps
//	CALL_US   the fixed cost of a call on the device, and the least gain for which a program is worth building
//	POINT_PS  the device's time for each complex element that it transforms, transfers included
var Offload = &kernels.Family{
	Name: "fft_offload",
	Variants: map[string]func(kernels.Target, kernels.Type, kernels.Params) error{
		"fourier": func(_ kernels.Target, _ kernels.Type, _ kernels.Params) error {
			return nil
		},
	},
}
