// Package imaging filters, resamples and measures images that are device arrays.
//
// An image is an array of height×width samples, or of height×width×channels
// with one to four channels. Any view serves, so [Sub], Reverse and Permute crop,
// flip and turn an image. [Upload] and [Download] move it from and to an
// [image.Image].
//
// Samples are uint8, uint16 or float32. White is the largest integer, or 1.
// Arithmetic is in float32, and an integer result is rounded to the nearest
// level that its type has. Filters treat each channel alone, so an image with
// transparency should be in the format [RGBA], whose colours are multiplied by it.
//
// An output may share elements with an input: the result is as if all inputs
// were read first. A call that is refused returns an error that names the
// argument and the cause, and leaves its outputs as they were. Calls other than
// downloads return once their work is queued, and the same call on the same device
// gives the same bits every time.
package imaging

// Sample is the set of types that an image can hold.
type Sample interface{ uint8 | uint16 | float32 }

// Limits on sizes.
const (
	MaxSide   = 1 << 24 // The sides of an image.
	MaxTaps   = 4095    // The sides of a separable filter, and of a [Rectangle].
	MaxWindow = 255     // The sides of any other filter or [Element].
	MaxMedian = 31      // The side of a median's square.
	MaxBins   = 1 << 16 // The bins of a histogram.
)

const maxChannels = 4
