package args

import (
	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
)

// View returns a without its type.
func View[T device.Element](a device.Array[T]) engine.View { return engine.Array[T](a).View() }

// Typed is the inverse of [View].
func Typed[T device.Element](v engine.View) device.Array[T] {
	return device.Array[T](engine.ArrayOf[T](v))
}
