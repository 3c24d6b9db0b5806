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
// All of BLAS level 3 is routed in this way, in all four element types, and
// so are the solves, factorisations and decompositions of gonum's LAPACK that
// [LAPACK] lists. Other calls stay with gonum.
//
// To keep data on the device between operations, use package device with blas, lapack, fft, array, random, sparse and imaging.
package clnum
