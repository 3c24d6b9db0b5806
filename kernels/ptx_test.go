package kernels

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const samplePTX = `.version 8.8
.target sm_90, texmode_independent
.entry first() {
	.shared .align 1024 .b8 first_$_tile_placeholder[1024];
	.shared .align 4 .b8 first_$_flags[1024];
	//sm_90a wgmma.fence.sync.aligned;
	// An ordinary comment.
	mov.u64 %rd1, first_$_tile_placeholder;
}
.entry second() {
	.shared .align 1024 .b8 second_$_tile_placeholder_1[1024];
}
`

func TestPTXEditChangesOnlyWhatItShould(t *testing.T) {
	edited, err := PTXEdit{LocalBytes: 200_000}.Apply([]byte(samplePTX))
	require.NoError(t, err)
	require.Equal(t, `.version 8.8
.target sm_90a, texmode_independent
.entry first() {
	.shared .align 1024 .b8 first_$_tile_placeholder[200000];
	.shared .align 4 .b8 first_$_flags[1024];
	wgmma.fence.sync.aligned;
	// An ordinary comment.
	mov.u64 %rd1, first_$_tile_placeholder;
}
.entry second() {
	.shared .align 1024 .b8 second_$_tile_placeholder_1[200000];
}
`, string(edited))
}

func TestPTXEditRefusesWhatItDoesNotRecognise(t *testing.T) {
	for _, c := range []struct{ ptx, why string }{
		{"\x7fELF", "not PTX"},
		{strings.Replace(samplePTX, "sm_90,", "sm_80,", 1), "not PTX for sm_90"},
		{strings.Replace(samplePTX, "sm_90,", "sm_90a,", 1), "not PTX for sm_90"},
		{strings.ReplaceAll(samplePTX, "_placeholder", ""), "no WIDE_LOCAL"},
	} {
		_, err := PTXEdit{LocalBytes: 1}.Apply([]byte(c.ptx))
		require.ErrorContains(t, err, c.why)
	}
}
