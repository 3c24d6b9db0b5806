package main

import (
	"fmt"
	"io"
	"os"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress shows how far a run has come. It draws only when told, so that it takes no time from a measurement.
type progress interface {
	begin(name string)
	step(who string)
	// end leaves the line free for a result.
	end()
}

// newProgress draws a bar on w if that is a terminal, and otherwise writes a line for each case to plain.
func newProgress(w, plain io.Writer, total int) progress {
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		return newBar(w, total)
	}
	return &lines{w: plain, total: total}
}

type lines struct {
	w           io.Writer
	done, total int
}

func (l *lines) begin(name string) { fmt.Fprintf(l.w, "[%d/%d] %s\n", l.done+1, l.total, name) }
func (l *lines) step(string)       {}
func (l *lines) end()              { l.done++ }

// bar ignores errors in drawing, which must not end a run.
type bar struct {
	*progressbar.ProgressBar
	name string
}

func newBar(w io.Writer, total int) *bar {
	return &bar{ProgressBar: progressbar.NewOptions(total,
		progressbar.OptionSetWriter(w), progressbar.OptionSetWidth(16), progressbar.OptionShowCount(),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
		progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionClearOnFinish())}
}

func (b *bar) begin(name string) {
	b.name = name
	b.Describe(name)
}

func (b *bar) step(who string) { b.Describe(b.name + ": " + who) }

func (b *bar) end() {
	_ = b.Add(1)
	_ = b.Clear()
}
