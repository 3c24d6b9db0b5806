package engine

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOnlyAFolderWithASpaceIsQuoted(t *testing.T) {
	options := []string{"-DA=1 -DB=2", "-I", "my kernels", "-I", "plain", "-I", `"quoted already"`, "-I"}
	require.Equal(t, `-DA=1 -DB=2 -I "my kernels" -I plain -I "quoted already" -I`, joinOptions(options))
	require.Equal(t, "my kernels", options[2])
}
