// Package fft computes discrete Fourier transforms of device arrays.
//
// A [Plan] serves one shape on one device. It transforms any set of axes, of any length, in O(n log n) time, and
// takes any views: sliced, transposed, reversed, conjugated, or broadcast for the input. The axes that are not
// transformed are a batch.
//
// Transforms are not normalised, so [Plan.Inverse] after [Plan.Forward] multiplies the data by the number of points n.
// The error is at most (2·log2(n)+4)·u in the relative 2-norm, where u is 2^-24 for complex64 and 2^-53 for complex128.
//
// Lengths whose prime factors are at most 13 are the fastest. Others become a convolution of about twice the length.
package fft
