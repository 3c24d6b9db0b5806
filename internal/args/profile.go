package args

import "github.com/clnum/clnum/internal/engine"

// Begin is [engine.Stream.Begin] for a routine with these operands.
func Begin(s *engine.Stream, pkg, routine string, operands []Array) (end func()) {
	var views []engine.View
	if s.Recorded() {
		for i := range operands {
			views = append(views, operands[i].View)
		}
	}
	return s.Begin(pkg, routine, views...)
}
