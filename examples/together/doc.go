// Together multiplies two large matrices on every OpenCL device at once, and shows how the work was shared.
//
//	go run ./examples/together -n 4096
//	go run ./examples/together -n 4096 -equal
//
// With one CPU runtime and nothing else it uses two halves of that, and with no OpenCL the host.
package main
