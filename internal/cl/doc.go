// Package cl binds the OpenCL calls that clnum uses, without cgo.
//
// The loader is opened at first need, so a program starts on a machine that has
// none. Every call here belongs to OpenCL 1.2, which [NewContext] and
// [Device.Partition] demand of the platform and the device. A later call is
// chosen by their versions and never by the loader having its symbol: a new
// loader forwards any call to an old driver's dispatch table, past its end.
//
// Handles are plain values that the caller releases exactly once. With the
// noopencl build tag, [Devices] reports [ErrNoLoader] and no C is linked.
package cl
