// Package peer runs a benchmark's work on the other libraries that [Loaders] lists.
//
// Work is described once, as a [Routine], and each library translates the description into its own call. A new BLAS
// routine therefore needs no code here, unless it brings a new kind of argument.
package peer
