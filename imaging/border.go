package imaging

import (
	"fmt"

	"github.com/clnum/clnum/kernels"
)

// Border says what lies beyond the edges of an image. It is an [Extension] or a [Constant].
type Border interface{ surround(*picture) }

// Extension is a border that repeats the image, as far as a filter reaches.
type Extension int

// The extensions of a row abcd.
const (
	Replicate Extension = iota // aaa|abcd|ddd
	Reflect                    // cba|abcd|dcb
	Mirror                     // dcb|abcd|cba
	Wrap                       // bcd|abcd|abc
	constant
)

// Constant is a border of one colour, with a sample for each channel. Constant{} is black, or transparent.
// For an image of integers, the samples are rounded to its levels.
type Constant [maxChannels]float32

func (e Extension) surround(p *picture) { p.extension = e }

func (c Constant) surround(p *picture) {
	if typ := p.Buf.Type; typ != kernels.Float32 {
		for i, v := range c {
			c[i] = float32(level(v, white(typ)))
		}
	}
	p.extension, p.outside = constant, c
}

func checkBorder(border Border) error {
	switch b := border.(type) { // Pointers to either type are Borders too.
	case Constant:
		return nil
	case Extension:
		if Replicate <= b && b <= Wrap {
			return nil
		}
	}
	return fmt.Errorf("border: %#v is not Replicate, Reflect, Mirror, Wrap or a Constant", border)
}

// index returns the index below n that stands for i, or -1 for a constant.
func (e Extension) index(i, n int) int {
	switch {
	case 0 <= i && i < n:
		return i
	case e == constant:
		return -1
	case e == Replicate || n == 1:
		return min(max(i, 0), n-1)
	}
	period := [...]int{Reflect: 2 * n, Mirror: 2*n - 2, Wrap: n}[e]
	if i = (i%period + period) % period; i < n {
		return i
	}
	if e == Reflect {
		return period - 1 - i
	}
	return period - i
}
