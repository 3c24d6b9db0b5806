package engine

// KeepRecent sets how many kernels [Device.Borrow] keeps.
func (d *Device) KeepRecent(n int) { d.shelf().room = n }

// Built returns the numbers of programs and kernels that d holds.
func (d *Device) Built() [2]int { return [2]int{len(d.programs), len(d.kernels)} }
