// Lowrank replaces a photo by the nearest one of a given rank.
//
//	go run ./examples/lowrank [-rank 50] [-o picture.png] photo.jpg
//
// The numerical part is plain gonum code, which knows nothing of devices. One
// call to [github.com/clnum/clnum.Use] moves its large products. Run it
// again with CLNUM_OFFLOAD=never to see gonum's own time.
//
// It reads JPEG, PNG, GIF, TIFF and BMP, and heeds a photo's orientation
// and colour profile. It writes 8-bit sRGB, with the transparency unchanged.
package main
