// Package engine is the untyped machinery behind package device: contexts,
// streams, buffers, views, the memory pool and the program cache. The packages
// that implement operations call it directly. The public types are defined on
// its types, so crossing over is a conversion:
//
//	dev := (*engine.Handle)(d).Device()
//	stream := (*engine.Stream)(s)
//	view := engine.Array[T](a).View()
//
// An operation checks its operands ([Stream.Check], [CheckOutput], [Overlap]),
// picks a variant ([Device.Choices]), launches it ([Stream.Launch]) and ends
// with [Stream.Submit]. On the host device it works on [HostData] at once.
//
// One lock per device covers queueing, the pool, and the record of which
// streams have used each block. Nothing waits for the device under it.
package engine
