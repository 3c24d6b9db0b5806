package kernels

// TouchProgram returns the program whose kernel touch writes to each page of a buffer.
func TouchProgram() Program { return Program{Name: "touch", Source: File("device/touch.cl")} }
