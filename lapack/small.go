package lapack

import (
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// task has the bits of the enum in small.cl.
type task int

const (
	taskLU task = 1 << iota
	taskCholesky
	taskCheck
	taskPivotFirst
	taskForward
	taskForwardUnit
	taskMirror
	taskBackward
	taskBackwardUnit
	taskPivotLast

	taskSolveLU           = taskPivotFirst | taskForward | taskForwardUnit | taskBackward
	taskSolveTransposedLU = taskForward | taskBackward | taskBackwardUnit | taskPivotLast
	taskSolveCholesky     = taskForward | taskMirror | taskBackward
)

func taskOfTriangle(uplo Uplo, diag Diag) task {
	t := taskCheck
	if diag == Unit {
		t = taskForwardUnit | taskBackwardUnit
	}
	if uplo == Lower {
		return t | taskForward
	}
	return t | taskBackward
}

// isSmall reports whether one launch is the best way with these matrices and right sides.
func (w *worker[T]) isSmall(a, b matrices) bool {
	return !w.onHost() && !a.empty() && max(a.m, a.n, b.n) <= w.params["SMALL"]
}

// small does a whole task in one launch. It waits for the outcome only if a matrix can fail.
func (w *worker[T]) small(t task, a, pivots, b matrices) outcome {
	if t&(taskLU|taskCholesky|taskCheck) == 0 {
		w.launchSmall(t, a, pivots, b, nil)
		return nil
	}
	outcomes := w.scratch(kernels.Int32, 1, 1, a.count)
	defer outcomes.release()
	w.launchSmall(t, a, pivots, b, outcomes.buf)
	return fetch[int32](w, outcomes)
}

func (w *worker[T]) launchSmall(t task, a, pivots, b matrices, outcomes *engine.Buffer) {
	room, gang := kernels.SmallRoom(w.params), w.params["GANG"]
	columns := min(b.n, room/a.m-a.n-1)
	pitch := (a.n + columns) | 1 // So that a column lies in different banks of local memory.
	team := min(powerOfTwoFrom(max(a.m, a.n)), gang)
	teams := min(gang/team, room/(a.m*pitch))
	factors, rows := engine.In(a.buf), engine.In(pivots.buf)
	if t&(taskLU|taskCholesky) != 0 {
		factors, rows = engine.Out(a.buf), engine.Out(pivots.buf)
	}
	w.launch("small", engine.CeilDiv(a.count, teams), factors, a.layout(), rows, pivots.layout(), engine.Out(b.buf), b.layout(),
		engine.Value([4]int{a.count, a.m, a.n, b.n}), engine.Value([4]int32{int32(team), int32(teams), int32(columns), int32(pitch)}),
		engine.Int(int(t)), engine.Out(outcomes))
}
