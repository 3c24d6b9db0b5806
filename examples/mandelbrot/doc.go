// Mandelbrot draws the Mandelbrot set with a kernel of its own, and saves it as a PNG.
//
//	go run ./examples/mandelbrot -width 1920 -o set.png
//
// It needs an OpenCL device, since the host cannot compile OpenCL C.
package main
