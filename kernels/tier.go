package kernels

// Tier sorts devices by how much work it takes to fill them. Benchmarks and the tuner size their cases by it.
type Tier int

// The tiers.
const (
	FewUnits    Tier = iota // The host too, since gonum has one core for most routines.
	ManyUnits               // A CPU runtime or an integrated GPU, with 8 units or more.
	DiscreteGPU             // A GPU with its own memory.
)

// Tier returns the tier of t.
func (t Target) Tier() Tier {
	const many = 8
	switch {
	case t.Kind == GPU && !t.Unified:
		return DiscreteGPU
	case t.ComputeUnits >= many && t.Kind != Host:
		return ManyUnits
	}
	return FewUnits
}
