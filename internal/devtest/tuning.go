package devtest

import (
	"cmp"
	"errors"
	"os"
	"testing"

	"github.com/clnum/clnum/internal/engine"
)

// Tests are of the shipped tables, whatever the developer has tuned. They keep no binaries unless asked to, since PoCL
// compiles every kernel once more to give one, and has a cache of its own. Child processes inherit both settings.
func init() {
	err := errors.Join(os.Setenv(engine.TuningVariable, "off"), os.Setenv("CLNUM_CACHE", cmp.Or(os.Getenv("CLNUM_CACHE"), "off")))
	if err != nil {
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
