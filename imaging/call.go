package imaging

import (
	"cmp"
	"fmt"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/engine"
	"github.com/clnum/clnum/kernels"
)

// call is one call of an exported function. It keeps the first error, after which its steps do nothing.
type call struct {
	s       *engine.Stream
	name    string
	err     error
	variant string
	scratch []*engine.Buffer
	leave   func() // Ends the profiler's call.
}

// begin starts a call. The operands, which need not be valid, are only for the profiler.
func begin(s *device.Stream, name string, operands ...engine.View) *call {
	c := &call{s: (*engine.Stream)(s), name: name, variant: "host"}
	c.leave = c.s.Begin("imaging", name, operands...)
	if c.keep(c.s.Check()) && !c.onHost() {
		c.variant = "copy" // Until a kernel serves.
	}
	return c
}

// beginFilter is begin for a routine whose first operands are dst and src, of one shape. It checks them and the border.
func beginFilter(s *device.Stream, name string, border Border, operands ...engine.View) (c *call, dst, src picture) {
	c = begin(s, name, operands...)
	src = c.bordered(operands[1], border)
	dst = c.outputLike("dst", operands[0], &src)
	return c, dst, src
}

// end starts the queued work, frees the scratch memory and returns the error.
func (c *call) end() error {
	if c.err == nil {
		c.keep(c.s.Submit(c.variant))
	}
	for _, b := range c.scratch {
		b.Close()
	}
	c.leave()
	return engine.Refusal("imaging", c.name, c.err)
}

// keep reports whether the call is still without an error.
func (c *call) keep(err error) bool {
	c.err = cmp.Or(c.err, err)
	return c.err == nil
}

func (c *call) onHost() bool { return c.s.Device().IsHost() }

// delegate takes a step in another package.
func (c *call) delegate(step func() error) {
	if c.err == nil && c.keep(step()) {
		c.variant = c.s.LastVariant()
	}
}

// valid checks an array of any shape.
func (c *call) valid(name string, v *engine.View) bool {
	return c.keep(c.s.Check(engine.Operand{Name: name, View: v}))
}

// input checks an image that is read.
func (c *call) input(name string, v engine.View) (p picture) {
	if c.valid(name, &v) {
		p, c.err = pictureOf(name, v)
	}
	return p
}

// output checks an image that is written.
func (c *call) output(name string, v engine.View) picture {
	p := c.input(name, v)
	if c.err == nil {
		c.keep(engine.CheckOutput(name, &v))
	}
	return p
}

// bordered checks the image src, and its border.
func (c *call) bordered(v engine.View, border Border) picture {
	p := c.input("src", v)
	if c.keep(checkBorder(border)) {
		border.surround(&p)
	}
	return p
}

// outputLike checks an image that is written, and has the shape of src.
func (c *call) outputLike(name string, v engine.View, src *picture) picture {
	p := c.output(name, v)
	if c.err == nil && !p.SameShape(&src.View) {
		c.keep(misshapen(name, v.Dims(), "it must have the shape of src, which is %v", src.Dims()))
	}
	return p
}

// between checks a size.
func (c *call) between(name string, size, most int) {
	if size < 1 || size > most {
		c.keep(fmt.Errorf("%s: %d is not from 1 to %d", name, size, most))
	}
}

// alloc returns scratch memory.
func (c *call) alloc(typ kernels.Type, shape ...int) (v engine.View) {
	if c.err == nil {
		v, c.err = c.s.Alloc(typ, shape...)
		c.scratch = append(c.scratch, v.Buf)
	}
	return v
}

// clone returns a contiguous copy in scratch memory.
func (c *call) clone(v engine.View) engine.View {
	if c.err != nil {
		return v
	}
	clone := c.alloc(v.Buf.Type, v.Dims()...)
	if c.err == nil {
		c.keep(c.s.Copy(clone, v))
	}
	return clone
}

// apart returns v, or a copy if writing dst would change it.
func (c *call) apart(v engine.View, dst *picture) engine.View {
	if c.err == nil && engine.Overlap(&v, &dst.View) {
		return c.clone(v)
	}
	return v
}

// render calls do with images whose rows are dense, and which share no element, unless dst is empty.
func (c *call) render(dst, src picture, do func(dst, src picture)) {
	if c.err == nil && dst.dense() {
		src.View = c.apart(src.View, &dst)
	}
	c.renderDense(dst, src, do)
}

// renderInPlace is render for work that may write each pixel over the one that it comes from.
func (c *call) renderInPlace(dst, src picture, do func(dst, src picture)) {
	if c.err == nil && engine.Same(&dst.View, &src.View) {
		c.renderDense(dst, src, do)
	} else {
		c.render(dst, src, do)
	}
}

func (c *call) renderDense(dst, src picture, do func(dst, src picture)) {
	if c.err != nil || dst.Len() == 0 {
		return
	}
	if !src.dense() {
		src.View = c.clone(src.View)
	}
	target := dst
	if !dst.dense() {
		target.View = c.alloc(dst.Buf.Type, dst.Dims()...)
	}
	if c.err == nil {
		do(target, src)
	}
	if c.err == nil && !dst.dense() {
		c.keep(c.s.Copy(dst.View, target.View))
	}
}
