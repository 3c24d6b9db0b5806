// Package multi shares one matrix product, or one batch of Fourier transforms, among several devices. The data starts and ends
// in Go slices, and may be larger than any device's memory.
//
// A [Group] takes any devices: GPUs of different makers, CPU runtimes, parts of one, and the host. Shares follow the tuning
// tables or the caller's weights, and never a clock, so a call gives the same bits in every run. When a device fails, the
// others finish its part, and the host does if none is left.
package multi
