// Package fft computes discrete Fourier, cosine and sine transforms of device arrays, and convolutions.
//
// A plan serves one shape on one device: [Plan] for complex data, [RealPlan] for real data, [TrigPlan] for cosines and
// sines, [Convolution] for filters and [ShortTime] for the spectra of frames. Functions such as [Forward] and [Convolve]
// do the same in one call, and keep their plans.
//
// A plan transforms any set of axes, of any length, in O(n log n) time, and takes any views: sliced, transposed,
// reversed, conjugated, or broadcast for the input. The axes that are not transformed are a batch.
//
// Unless [Norm] says otherwise transforms are not normalised, so [Plan.Inverse] after [Plan.Forward] multiplies the
// data by the number of points n. The error is at most (2·log2(n)+4)·u in the relative 2-norm, where u is 2^-24 in
// float32 and 2^-53 in float64.
//
// Lengths whose prime factors are at most 13 are the fastest, and [NextFastLen] finds one. Others become a convolution
// of about twice the length.
package fft
