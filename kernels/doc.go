// Package kernels holds clnum's OpenCL C, each family's variants with what they
// require of a device, and the tuning tables that choose among them. It makes
// no OpenCL calls.
//
// The package serves clnum's other packages. Programs have no need to import
// it, and its API may change in any release.
package kernels
