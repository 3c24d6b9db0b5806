package main

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEachBlocksToneIsFound(t *testing.T) {
	var out strings.Builder
	trace := filepath.Join(t.TempDir(), "trace.json")
	require.NoError(t, run(t.Context(), &out, 3, trace))
	require.Regexp(t, `strongest bins: \[0 10 20 30 .* 220 230\]`, out.String())
	require.Regexp(t, ` 24 .*fft\.Forward`, out.String())
	require.FileExists(t, trace)

	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	require.ErrorIs(t, run(ctx, &out, 3, ""), context.Canceled)
	require.ErrorContains(t, run(t.Context(), &out, 0, ""), "-streams must be")
}
