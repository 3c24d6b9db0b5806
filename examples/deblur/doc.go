// Deblur sharpens a photo that has a Gaussian blur, or one much like it.
//
//	go run ./examples/deblur [-sigma 2] [-smooth 0.005] [-o picture.png] photo.jpg
//
// Raise -sigma until edges are sharp and have no halo. Raise -smooth if grain
// or the blocks of a JPEG show.
//
// The photo goes to the device once, and comes back once. In between, packages
// fft, array and imaging work on it there.
//
// It reads JPEG, PNG, GIF, TIFF and BMP, and heeds a photo's orientation and
// colour profile. It writes 8-bit sRGB. Transparency is sharpened with the colours.
package main
