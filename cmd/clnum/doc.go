// Command clnum lists the hardware that clnum can use, checks its routines there, times them beside gonum and
// other libraries, and tunes them.
//
//	clnum devices
//	clnum check [flags]
//	clnum bench [flags]
//	clnum tune [flags]
//
// It exits with 0 on success, 1 if a case fails or nothing can run, and 2 for a mistake in the arguments.
package main
