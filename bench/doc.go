// Package bench checks clnum's routines against references, and times them beside gonum and other libraries. It is
// the inside of the clnum command, and nothing in the library imports it.
//
// A case is a name such as "sgemm/2048x512x64/nt": a routine, its sizes, and options. [Runner.Check] and
// [Race.Time] take any case. [Runner.CheckCases] and [Runner.TimeCases] give the usual lists, and
// [Runner.SweepCases] a random one. [Summary], [FamilySummary] and [Plot] present the results.
//
// # Adding to it
//
//   - A case: its name, in a list in blas_cases.go, lapack_cases.go or fft_cases.go. A new sort of case in
//     sweep_blas.go or sweep_fft.go changes the cases of every seed.
//   - A BLAS routine: a row of blasTable, whose arguments drive gonum and every peer, and its call in
//     blas_device.go. A new kind of equation needs a form in blas_forms.go.
//   - A LAPACK routine: a row of lapackTable, its calls in lapack_device.go and lapack_gonum.go, and a row in each
//     peer's table.
//   - Another routine: a row of routines, and a function that gives its operands, calls and reference, as in fft.go.
//   - A package: a kit with its routines and cases, in the list in toolkit.go.
//   - A peer: a file in internal/peer, and an entry in its Loaders.
package bench
