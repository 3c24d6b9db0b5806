// Package native opens shared libraries at run time and calls their functions, with no cgo.
//
// A call's C signature is read from the Go types of its arguments: int32 is an int or an enumeration, int is a size_t
// or a long long, uintptr is a handle, and floats, pointers and structs are themselves.
package native
