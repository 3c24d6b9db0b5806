// Package profile shows where a program's time on its devices goes.
//
// [Start] begins recording, and [Profiler.Stop] returns a [Report] of every call that was made meanwhile, by any goroutine.
// A report prints as a table, and [Report.WriteTrace] gives a file for Perfetto or chrome://tracing. While nothing is
// recorded, no event is made and nothing is allocated for the profiler.
package profile
