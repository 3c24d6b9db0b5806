package engine

import (
	"fmt"
	"reflect"
)

// Refusal puts the name of an exported routine before its error, if there is one.
func Refusal(pkg, routine string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s.%s: %w", pkg, routine, err)
}

// Finish ends a routine: it starts the queued work, or else returns the [Refusal].
func (s *Stream) Finish(pkg, routine string, err error) error {
	if err == nil {
		if s.dev.IsHost() {
			s.Served("host")
		}
		err = s.Flush()
	}
	return Refusal(pkg, routine, err)
}

// IsNil reports whether an interface is nil or holds a nil pointer, as a failed constructor leaves it.
func IsNil(argument any) bool {
	v := reflect.ValueOf(argument)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}
