package dropin

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestResolveMode(t *testing.T) {
	for _, c := range []struct {
		variable     string
		option, want Mode
		complaint    string
	}{
		{"", "", Auto, ""},
		{"never", "", Never, ""},
		{" Always\r", "", Always, ""},
		{"always", Never, Never, ""},
		{"yes", "", Auto, "CLNUM_OFFLOAD must be auto, always or never; using auto value=yes"},
		{"never", "often", Auto, "the Offload option must be auto, always or never; using auto value=often"},
	} {
		t.Setenv(modeVariable, c.variable)
		text := logged(t)
		require.Equal(t, c.want, ResolveMode(c.option))
		require.Contains(t, text.String(), c.complaint)
		require.Equal(t, c.complaint == "", text.Len() == 0)
	}
}
