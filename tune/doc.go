// Package tune searches for the kernel parameters that run fastest on one
// device, and for the sizes from which calls on Go slices gain by going there.
// It keeps them in the tuning file that [device.Open] reads.
//
// Most users want the command clnum tune, which gives [Run] the [Bench] of
// package bench. docs/tuning.md describes the method and the file.
//
// [device.Open]: https://pkg.go.dev/github.com/clnum/clnum/device#Open
package tune
