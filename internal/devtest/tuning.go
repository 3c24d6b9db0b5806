package devtest

import (
	"os"
	"testing"

	"github.com/clnum/clnum/internal/engine"
)

// Tests are of the shipped tables, whatever the developer has tuned. Child processes inherit the setting.
func init() {
	if err := os.Setenv(engine.TuningVariable, "off"); err != nil {
		panic(err)
	}
}

// OwnTuning gives a test an empty cache folder, and returns the path of the tuning file that devices opened from now on read.
func OwnTuning(t *testing.T) string {
	t.Helper()
	t.Setenv("CLNUM_CACHE", t.TempDir())
	t.Setenv(engine.TuningVariable, "")
	return engine.TuningPath()
}
