// Package clnum runs an unchanged gonum program on an OpenCL device:
//
//	dev, err := device.Open()
//	if err != nil {
//		log.Fatal(err)
//	}
//	defer clnum.Use(dev)()
//	c.Mul(a, b) // mat.Dense, as before
//
// Each call goes to the device only where that is faster, transfers included.
// Matrix products of all four element types are routed in this way, and gonum's
// LAPACK reaches them too. Everything else is gonum's own code.
//
// To keep data on the device between operations, use the packages device, blas and fft.
package clnum
