// Package device opens a GPU, a CPU runtime or the host, and keeps arrays on it.
//
// [Open] returns a [Device]. Work is queued on a [Stream], and runs in the
// order in which it was issued: a call that uses an array waits for earlier
// calls on other streams that use it, with no event needed. [Array.Download]
// and [Stream.Sync] wait, and return the errors that the driver then reports.
//
// An [Array] is a small value that views a buffer. Slicing, transposing,
// reversing and broadcasting make new views and move nothing, and every routine
// takes any view.
//
// The host is a device too. Its arrays are Go slices and its routines call
// gonum, so a program runs unchanged where there is no OpenCL.
//
// Everything here is safe for concurrent use. Closing twice is harmless, and
// use after closing is an error that wraps [ErrClosed].
//
// # Environment
//
// CLNUM_DEVICE selects a device as [Select] does. CLNUM_CACHE is the folder for
// compiled kernels and tuning results, by default clnum under [os.UserCacheDir];
// "off" disables it. CLNUM_TUNING=off ignores those results.
package device
