package dropin

import (
	"cmp"
	"log/slog"
	"os"
	"strings"
)

// Mode says where calls on Go slices run.
type Mode string

// The modes.
const (
	Auto   Mode = "auto"
	Always Mode = "always"
	Never  Mode = "never"
)

const modeVariable = "CLNUM_OFFLOAD"

// ResolveMode returns the mode that an option asks for or, if that is empty,
// the environment. gonum's API has no error to return, and every mode gives the
// right answer, so an unknown one is logged and means [Auto].
func ResolveMode(option Mode) Mode {
	value, source := string(option), "the Offload option"
	if option == "" {
		value, source = os.Getenv(modeVariable), modeVariable
	}
	mode := cmp.Or(Mode(strings.ToLower(strings.TrimSpace(value))), Auto)
	if mode != Auto && mode != Always && mode != Never {
		slog.Error("clnum: "+source+" must be auto, always or never; using auto", "value", value)
		return Auto
	}
	return mode
}
