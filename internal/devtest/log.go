package devtest

import (
	"log/slog"
	"strings"
	"testing"
)

// Log collects what goes to the default logger until the test ends.
func Log(t testing.TB) *strings.Builder {
	log, before := new(strings.Builder), slog.Default()
	t.Cleanup(func() { slog.SetDefault(before) })
	slog.SetDefault(slog.New(slog.NewTextHandler(log, nil)))
	return log
}
