package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/internal/devtest"
)

func TestKnownPoints(t *testing.T) {
	t.Setenv("CLNUM_DEVICE", devtest.Selector(t))
	picture, err := draw(48) // Sixteen pixels to a unit.
	require.NoError(t, err)
	require.Zero(t, picture.GrayAt(36, 18).Y, "0 is in the set")
	require.Zero(t, picture.GrayAt(20, 18).Y, "-1 is in the set")
	require.EqualValues(t, 15, picture.GrayAt(0, 0).Y, "the corner escapes at the first step")
	_, err = draw(0)
	require.ErrorContains(t, err, "-width must be")
}
