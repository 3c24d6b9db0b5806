// Package fourier is gonum's dsp/fourier, with long transforms on an OpenCL device. Change the import path and nothing
// else: the conventions and the panics are gonum's.
//
// It differs in three ways. Plans are safe for concurrent use. Every length takes O(n log n) time, primes too. And
// lengths with many factors, on which gonum panics, work.
//
// A transform goes to the device only where that is faster, transfers included. The device is the one given to
// clnum.Use, or else one that is opened at first need as by device.Open. CLNUM_OFFLOAD is read when a plan is made or
// reset. After a device error the host finishes the call, which is counted in the device's Stats and logged once.
package fourier
