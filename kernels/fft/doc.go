// Package fft makes the kernels of clnum's Fourier transforms. Every kernel computes a [Pass]; a [Variant] is one way
// to do that:
//
//   - registers is compiled for one length and keeps the signal in a GPU's registers;
//   - general takes any length with one program, on any GPU;
//   - lanes takes any length with one program, on a CPU, with a signal in each vector lane.
//
// All three use the butterflies that this package writes, and the real steps of real.cl. A sweep does those steps
// alone, around a transform that takes several passes. The package makes no OpenCL calls, and its API may change in
// any release.
package fft
