package tune

import (
	"iter"
	"maps"
	"math/bits"
	"slices"

	"github.com/clnum/clnum/kernels"
)

// candidates yields rows that the device can run, the likeliest to gain first: those that serve elsewhere, then the
// incumbent with one parameter moved far, with one moved a little, and with two moved far. Some come twice.
func (t *tuner) candidates(s *search) iter.Seq[kernels.Choice] {
	return func(yield func(kernels.Choice) bool) {
		n := neighbourhood{t.target, s.family, s.typ, s.best}
		for _, row := range t.borrowed(s) {
			if row = s.row(t.target, row); n.valid(row) && !yield(row) {
				return
			}
		}
		parameters := n.parameters(s.moved)
		far, near := n.moves(parameters, farValues), n.moves(parameters, nearValues)
		for _, m := range slices.Concat(far, near) {
			if row, ok := n.after(m); ok && !yield(row) {
				return
			}
		}
		for j, second := range far {
			for _, first := range far[:j] {
				if first.name == second.name {
					continue
				}
				if row, ok := n.after(first, second); ok && !yield(row) {
					return
				}
			}
		}
	}
}

// borrowed returns what has won in the family's other classes, and its other shipped rows. It leaves out rows for any
// device and rows for smaller shapes, which can be slow enough to set off a GPU's watchdog.
func (t *tuner) borrowed(s *search) (rows []kernels.Choice) {
	for _, other := range t.searches {
		if other.family == s.family && other.Change != "" && (other.typ == s.typ || other.name == s.name) {
			rows = append(rows, other.best)
		}
	}
	shipped, _ := s.family.Choices(t.target, s.typ, nil, "") // Beginning the search has shown that there are some.
	for _, row := range shipped {
		if upper := (kernels.Choice{Max: row.Max}); row.Match != (kernels.Match{}) && upper.Covers(s.cases[0].shape) {
			rows = append(rows, row)
		}
	}
	return rows
}

// neighbourhood is the rows around one.
type neighbourhood struct {
	target kernels.Target
	family *kernels.Family
	typ    kernels.Type
	centre kernels.Choice
}

// move gives a parameter another value.
type move struct {
	name  string
	value int
}

func (n neighbourhood) valid(row kernels.Choice) bool {
	return n.family.Check(n.target, n.typ, row.Variant, row.Params) == nil
}

// parameters returns those that may move, starting with the named one, so that a gain is followed up and
// the later ones get their turn.
func (n neighbourhood) parameters(from string) []kernels.Parameter {
	all := slices.DeleteFunc(slices.Clone(n.family.Rules[n.centre.Variant].Parameters), func(p kernels.Parameter) bool { return p.Pinned })
	at := max(slices.IndexFunc(all, func(p kernels.Parameter) bool { return p.Name == from }), 0)
	return slices.Concat(all[at:], all[:at])
}

func (n neighbourhood) moves(parameters []kernels.Parameter, values func(kernels.Parameter, int) []int) (moves []move) {
	for _, p := range parameters {
		now := n.centre.Params[p.Name]
		for _, v := range values(p, now) {
			if v != now && p.Allows(v) {
				moves = append(moves, move{p.Name, v})
			}
		}
	}
	return moves
}

// farValues are the next powers of two, since those suit caches and warps. Zero turns a feature off, and only a
// switch has an evident value to turn it on with.
func farValues(p kernels.Parameter, v int) []int {
	switch {
	case p.High == 1:
		return []int{1 - v}
	case v == 0:
		return nil
	}
	return []int{1 << bits.Len(uint(v)), max(1<<bits.Len(uint(v-1))/2, 1)}
}

func nearValues(_ kernels.Parameter, v int) []int {
	const few = 8
	switch {
	case v == 0:
		return nil
	case v <= few:
		return []int{v + 1, max(v-1, 1), v + v/2, v - v/4}
	}
	return []int{v + v/2, v - v/4, 2 * v, v / 2}
}

// after returns the centre with some moves made. If that breaks a relation, such as that one parameter is a multiple
// of another, it makes the least change to one parameter that mends it.
func (n neighbourhood) after(moves ...move) (kernels.Choice, bool) {
	row := n.centre
	row.Params = maps.Clone(row.Params)
	for _, m := range moves {
		row.Params[m.name] = m.value
	}
	if n.valid(row) {
		return row, true
	}
	const rounding = 1.1 // The most that a move itself may change.
	var mend move
	least := 2.0 // As a ratio. A greater change is another candidate, not a repair.
	for _, p := range n.parameters("") {
		now := row.Params[p.Name]
		if now == 0 {
			continue
		}
		moved := slices.ContainsFunc(moves, func(m move) bool { return m.name == p.Name })
		for _, v := range mendingValues(now) {
			change := float64(max(v, now)) / float64(min(v, now))
			if row.Params[p.Name] = v; change <= least && (!moved || change <= rounding) && p.Allows(v) && n.valid(row) {
				mend, least = move{p.Name, v}, change
			}
		}
		row.Params[p.Name] = now
	}
	if mend.name == "" {
		return row, false
	}
	row.Params[mend.name] = mend.value
	return row, true
}

// mendingValues reach a multiple of any small number, and the values that keep a ratio to a parameter that has moved.
func mendingValues(v int) []int {
	const reach = 16
	values := []int{2 * v, max(v/2, 1), v + v/2, v - v/4}
	for w := max(v-reach, 1); w <= v+reach; w++ {
		values = append(values, w)
	}
	return values
}
