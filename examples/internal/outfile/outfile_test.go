package outfile

import (
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestName(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("in", 0o700))
	require.NoError(t, os.WriteFile("in/a.b.png", nil, 0o600))
	require.NoError(t, os.Link("in/a.b.png", "link.png"))

	for chosen, want := range map[string]string{"": "a.b-small.png", "OUT.PNG": "OUT.PNG"} {
		name, err := Name("in/a.b.png", chosen, "-small")
		require.NoError(t, err)
		require.Equal(t, want, name)
	}
	for chosen, cause := range map[string]string{
		"in/a.b.png": "is the input", "in/../in/a.b.png": "is the input", "link.png": "is the input", "out.jpg": "must end in .png",
	} {
		_, err := Name("in/a.b.png", chosen, "-small")
		require.ErrorContains(t, err, cause)
	}
	_, err := Name("missing.png", "", "-small")
	require.ErrorIs(t, err, fs.ErrNotExist)
}
