// Package bench checks clnum's routines against references, and times them beside gonum and other libraries. It is
// the inside of the clnum command, and nothing in the library imports it.
//
// A case is a name such as "sgemm/2048x512x64/nt": a routine, its sizes, and options. [Runner.Check] and
// [Race.Time] take any case. [Runner.CheckCases] and [Runner.TimeCases] give the usual lists, and
// [Runner.SweepCases] a random one. [Summary], [FamilySummary] and [Plot] present the results.
//
// A routine joins both through one row of the routines table, which leads to a function that describes the work:
// the operands, clnum's call, gonum's call, the peers' call and the reference. For BLAS, one such function serves
// every row of the table in blas_routines.go, and for LAPACK in lapack_routines.go. Each package of the toolkit
// brings its routines and cases as one row of the table in toolkit.go.
package bench
