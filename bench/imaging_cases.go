package bench

import "github.com/clnum/clnum/kernels"

var imagingKit = kit{
	family: "imaging", routines: imageRoutines(), peer: "NPP",
	checks: []string{
		"img-gaussian/67x601x4x7", "img-gaussian/37x1031x3x11/float32/views", "img-gaussian/19x41x4x601/uint16",
		"img-convolve/35x531x3x5", "img-sobel/35x1031x1", "img-erode/35x531x3x4/uint16", "img-erode/35x131x1x5/ellipse/float32",
		"img-median/35x531x3x3", "img-median/35x131x1x5/float32",
		"img-resize/67x1031x4x29x397/cubic", "img-resize/29x397x3x67x1031/uint16/views", "img-resize/67x3001x1x3x2/area/float32",
		"img-warp/67x531x4", "img-gray/35x531x3", "img-threshold/35x1031x1", "img-histogram/35x531x3", "img-integral/35x531x3",
	},
	timed: func(t kernels.Target) (usual, more []string) {
		usual = []string{"img-gaussian/2160x3840x4x7", "img-resize/1080x1920x4x2160x3840"}
		more = []string{
			"img-gaussian/2160x3840x1x7", "img-gaussian/2160x3840x3x5", "img-gaussian/2160x3840x4x19", "img-gaussian/2160x3840x1x7/float32",
			"img-resize/2160x3840x4x1080x1920", "img-resize/2160x3840x4x1080x1920/area", "img-resize/2160x3840x4x720x1280/cubic",
			"img-resize/2160x3840x1x1080x1920", "img-resize/1080x1920x3x2160x3840/cubic/float32",
			"img-convolve/2160x3840x4x5", "img-sobel/2160x3840x1", "img-erode/2160x3840x1x7", "img-erode/2160x3840x1x7/ellipse",
			"img-median/2160x3840x4x3", "img-median/2160x3840x1x5", "img-warp/2160x3840x4", "img-gray/2160x3840x4",
			"img-threshold/2160x3840x1", "img-histogram/2160x3840x1", "img-histogram/2160x3840x4",
			"img-integral/2160x3840x1", "img-integral/2160x3840x4",
		}
		if t.Tier() != kernels.DiscreteGPU {
			// Plain Go would add seconds to the usual minute at 4K.
			return []string{"img-gaussian/1080x1920x4x7"}, append(usual, more...)
		}
		return usual, more
	},
}
