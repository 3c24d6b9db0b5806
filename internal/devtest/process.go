package devtest

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const childVariable = "CLNUM_TEST_CHILD"

// IsChild reports whether this process was started by [Rerun].
func IsChild() bool { return os.Getenv(childVariable) != "" }

// Rerun runs the test again in a process of its own, with more NAME=value
// settings, and returns what that printed. It is an error unless the test passed there.
func Rerun(t *testing.T, env ...string) (string, error) {
	levels := strings.Split(t.Name(), "/")
	for i, name := range levels {
		levels[i] = "^" + regexp.QuoteMeta(name) + "$"
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.timeout=10m", "-test.run="+strings.Join(levels, "/"))
	if long := flag.Lookup("long"); long != nil {
		child.Args = append(child.Args, "-long="+long.Value.String())
	}
	child.Env = append(append(os.Environ(), childVariable+"=1"), env...)
	out, err := child.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()+" ") {
		return "", fmt.Errorf("the child process (%v) did not pass:\n%s", child.ProcessState, out)
	}
	return string(out), nil
}

// Alone runs body in a process of its own, for a test that needs drivers not
// yet started, or counts of handles that no other test's garbage can change.
func Alone(t *testing.T, body func(), env ...string) {
	t.Helper()
	if IsChild() {
		body()
		return
	}
	_, err := Rerun(t, env...)
	require.NoError(t, err)
}
