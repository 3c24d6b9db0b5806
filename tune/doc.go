// Package tune searches for the kernel parameters that run fastest on one
// device, and for the sizes from which calls on Go slices gain by going there.
// It keeps them in the tuning file that [device.Open] reads.
//
// Most users want the command clnum tune, which gives [Run] the [Bench] of
// package bench. docs/tuning.md describes the method and the file.
//
// # Changing a variant
//
// Users' files keep working if:
//
//   - a new parameter is declared in the variant's rules, and has a value in the shipped rows;
//   - a parameter that is no longer read stays in the rules, optional and pinned;
//   - a new meaning gets a new name;
//   - a new layout of the file raises tunefile.Version, still reads the old ones, and adds a sample to
//     kernels/tunefile/testdata, whose samples are never edited.
//
// [device.Open]: https://pkg.go.dev/github.com/clnum/clnum/device#Open
package tune
