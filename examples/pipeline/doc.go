// Pipeline finds the strongest frequency in each block of a long signal, as a receiver would. Several streams each take blocks
// through a shared array, so one block's transfers overlap another's transform. Interrupting it ends the waits.
//
//	go run ./examples/pipeline -streams 3 -trace pipeline.json
//
// It prints the profiler's table. Open the trace at https://ui.perfetto.dev to see the overlap.
package main
