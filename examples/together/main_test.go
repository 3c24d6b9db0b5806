package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEveryDeviceTakesPart(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(&out, 96, true))
	require.Contains(t, out.String(), "its trace is 1.0000 of")
	require.NotContains(t, out.String(), " 0 rows")
	require.ErrorContains(t, run(&out, 0, false), "-n must be")
}
