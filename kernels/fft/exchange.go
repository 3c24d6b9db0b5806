package fft

import "slices"

// bankRowBytes is the width of local memory's banks taken together on most GPUs. Only speed depends on it.
const bankRowBytes = 128

// layout places the elements of one exchange in local memory. See PAD and PITCH in registers_stage.cl.
type layout struct{ pad, pitch int }

// exchanges returns the layout that follows each stage, and the cells that hold any of them. Padding stays within
// room bytes; the elements alone may not. The last stage of a transform has a layout only if signals are laid out in order.
func (c *crew) exchanges(cellBytes, room int) (layouts []layout, cells int) {
	cells = 1
	for i, s := range stagesOf(c.radices, c.filtered) {
		writers, l := c.out, layout{}
		if i == 0 {
			writers = c.in
		}
		if s.next != 0 || c.ordered {
			l = c.bestLayout(s, writers, bankRowBytes/cellBytes, room/cellBytes)
		}
		layouts, cells = append(layouts, l), max(cells, c.slots*l.pitch)
	}
	return layouts, cells
}

// bestLayout tries small paddings, and returns the smallest of those with the fewest bank conflicts.
func (c *crew) bestLayout(s stage, writers form, banks, room int) layout {
	done, block := s.done, s.done*s.radix
	cost := func(l layout) int {
		write := func(b int) int { return b/done*(block+l.pad) + b%done }
		read := func(b int) int { return b + b/block*l.pad }
		return c.turns(writers, banks, l.pitch, write) + c.turns(c.out, banks, l.pitch, read)
	}
	best := layout{pitch: c.length}
	least := cost(best)
	for pad := range min(banks, 2+block/8) {
		for gap := range banks {
			l := layout{pad, c.length + c.length/block*pad + gap}
			if c.slots*l.pitch > room {
				break
			}
			if turns := cost(l); turns < least || turns == least && l.pitch < best.pitch {
				best, least = l, turns
			}
		}
	}
	return best
}

// turns counts the cycles that local memory takes to serve one access by each of a group's first work-items, where
// cell gives the place within its signal that a butterfly touches.
func (c *crew) turns(f form, banks, pitch int, cell func(butterfly int) int) int {
	const sampled = 256
	items, total := min(c.slots*c.team, sampled), 0
	var hits [bankRowBytes]int
	for first := 0; first < items; first += banks {
		clear(hits[:banks])
		for id := first; id < min(first+banks, items); id++ {
			slot, rank := id/c.team, id%c.team
			if f == across {
				slot, rank = id%c.slots, id/c.slots
			}
			hits[(slot*pitch+cell(rank))%banks]++
		}
		total += slices.Max(hits[:banks])
	}
	return total
}
