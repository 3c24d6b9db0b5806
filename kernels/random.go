package kernels

// Random is the family that fills arrays with random numbers. Its source describes the parameters. For the host:
//
//	each  steps that a work-item takes, at most
//	fill  work-groups wanted for each compute unit, for which each is lowered
var Random = suite("random", func(Type, Params) int { return 0 })

// RandomProgram returns the program of a variant of [Random], and the name of its kernel.
// That for [Float32] also makes integers.
func RandomProgram(_ Target, variant string, t Type, p Params) (Program, []string) {
	source := Source(t, p.macros(), "random/philox.cl", "random/draw.cl")
	return Program{Name: "random/" + variant, Source: source}, []string{"draw"}
}
