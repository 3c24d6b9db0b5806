// Package dropin implements gonum's interfaces on Go slices. It holds no
// numerics: each routine checks its arguments, chooses host or device, and
// hands over to gonum or to a package that works on device arrays.
//
// A routine is put together from three shared parts. A [Route] says whether a
// call of a given [Cost] is worth the device. [Route.Run] stages the operands
// of a [Job], and leaves every input as it was if anything fails. The routine
// then finishes with gonum, and reports that with [Route.FellBack].
//
// In the BLAS, methods.go binds each of gonum's methods to one generic routine.
// A call of level 1 or 2 is a visit. A call of level 3 is a task, which splits
// into smaller ones until they fit the device. Calls that stay with gonum pass
// through detours.go where gonum has a fault.
//
// The LAPACK is in lapack*.go. A call there is one job, which is never split, and
// lapack_detours.go has the ways round gonum's faults.
//
// Arguments that gonum would refuse are passed to gonum, so that it panics in
// its own words.
package dropin
