package kernels

// Copy is the family that copies between views. Its one variant takes any type.
var Copy = &Family{
	Name: "copy",
	Variants: map[string]func(Target, Type, Params) error{
		"tiles": func(t Target, _ Type, p Params) error { return t.Allows(p["ITEMS"], 0) },
	},
}

// CopyProgram returns the program whose kernels copy1, copy2, ... copy16 move elements of that many bytes.
func CopyProgram(p Params) Program {
	return Program{Name: "copy", Source: Source(Float32, p, "device/copy.cl")}
}
