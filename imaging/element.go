package imaging

import (
	"errors"
	"fmt"
	"strings"
)

// Element is a structuring element: the pixels that morphology looks at. They lie in a box, whose pixel
// (width/2, height/2) is on the one that is being made. If it has no pixels or is too large, the call that takes it says so.
type Element struct {
	width, height int
	mask          string // A byte for each pixel of the box, which is 1 for a member. It is empty for a rectangle.
	err           error
}

// Rectangle returns the element that fills its box. It is the fastest, since its time grows with width + height.
func Rectangle(width, height int) Element {
	return Element{width: width, height: height, err: checkBox(width, height, MaxTaps)}
}

// Ellipse returns the pixels whose centres lie within the ellipse that touches the sides of the box.
func Ellipse(width, height int) Element {
	return Mask(width, height, func(x, y int) bool {
		dx, dy, box := int64((2*x+1-width)*height), int64((2*y+1-height)*width), int64(width*height)
		return dx*dx+dy*dy <= box*box
	})
}

// Cross returns the middle row and column of the box.
func Cross(width, height int) Element {
	return Mask(width, height, func(x, y int) bool { return x == width/2 || y == height/2 })
}

// Mask returns the pixels of a box for which member is true.
func Mask(width, height int, member func(x, y int) bool) Element {
	if err := checkBox(width, height, MaxWindow); err != nil {
		return Element{err: err}
	}
	mask := make([]byte, width*height)
	for i := range mask {
		if member != nil && member(i%width, i/width) {
			mask[i] = 1
		}
	}
	return Element{width: width, height: height, mask: string(mask)}
}

func checkBox(width, height, most int) error {
	if min(width, height) < 1 || max(width, height) > most {
		return fmt.Errorf("element: it is %d×%d, and its sides must be from 1 to %d", width, height, most)
	}
	return nil
}

func (e Element) check() error {
	if e.err == nil && (e.width == 0 || e.mask != "" && !strings.Contains(e.mask, "\x01")) {
		return errors.New("element: it has no pixels")
	}
	return e.err
}
