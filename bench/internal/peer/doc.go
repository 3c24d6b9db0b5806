// Package peer runs a benchmark's work on other libraries: OpenBLAS, FFTW, CLBlast, clFFT, cuBLAS, cuFFT and cuSOLVER.
//
// Work is described once, as a [BLAS], a [LAPACK] or an [FFT], and each library translates the description into its own
// call. A new BLAS routine therefore needs no code here, unless it brings a new kind of argument.
package peer
