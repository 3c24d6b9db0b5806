package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// table is the part of a file that holds data.
type table struct {
	dialect
	header  record // Its line is 0 if there is none.
	rows    []record
	width   int
	numeric []int // The columns in which most cells are numbers.
}

// readTable finds the header, unless headerLine gives its line.
func readTable(file []byte, headerLine int) (*table, error) {
	whole, err := decode(file)
	if err != nil {
		return nil, err
	}
	t, text := new(table), notCells.ReplaceAllString(whole, "")
	if t.separator, err = guessSeparator(text); err != nil {
		return nil, err
	}
	if t.rows, err = split(text, t.separator, false); err != nil {
		return nil, err
	}
	t.notation, _ = guessNotation(t.rows, t.separator)
	// A title or a note is one cell of text.
	t.rows = slices.DeleteFunc(t.rows, func(r record) bool {
		return r.line < headerLine || r.line > headerLine && r.filled() == 1 && t.isText(r.cell(0)) && !strings.Contains(r.cell(0), "\n")
	})
	if headerLine != 0 {
		if len(t.rows) == 0 || t.rows[0].line != headerLine {
			return nil, fmt.Errorf("no row starts on line %d, which -header names", headerLine)
		}
		t.header, t.rows = t.rows[0], t.rows[1:]
		if len(t.rows) > 0 && count(t.rows[0].cells, t.isNumber) == 0 { // It gives the units.
			t.rows = t.rows[1:]
		}
	}
	if t.findColumns(); len(t.numeric) < 2 {
		return nil, fmt.Errorf("a fit needs two columns of numbers, and it has %d", len(t.numeric))
	}
	if headerLine == 0 {
		t.findHeader()
	}
	if t.header.line == 0 {
		t.findHeaderInComment(whole)
	}
	if t.header.line != 0 && len(t.header.cells) <= t.numeric[len(t.numeric)-1] && t.mayBeCutAtDecimals() {
		return nil, fmt.Errorf("the header on line %d has %d cells, and most lines have %d: name every column or, if numbers have decimal commas, put semicolons between cells",
			t.header.line, len(t.header.cells), t.width)
	}
	t.alignHeader()
	for _, r := range t.rows {
		if !t.fits(r) {
			return nil, fmt.Errorf("line %d has %d cells, and most lines have %d", r.line, len(r.cells), t.width)
		}
	}
	return t, nil
}

func (t *table) findColumns() {
	widths := map[int]int{}
	for _, r := range t.rows {
		if widths[len(r.cells)]++; widths[len(r.cells)] >= widths[t.width] {
			t.width = len(r.cells)
		}
	}
	for column := range t.width {
		numbers := count(t.rows, func(r record) bool { return t.isNumber(r.cell(column)) })
		if numbers > 0 && numbers >= count(t.rows, func(r record) bool { return t.isText(r.cell(column)) }) {
			t.numeric = append(t.numeric, column)
		}
	}
}

// findHeader takes the row with the most names, of those before the first that is mostly numbers.
func (t *table) findHeader() {
	among := func(r record, has func(string) bool) int {
		return count(t.numeric, func(column int) bool { return has(r.cell(column)) })
	}
	first, most := 0, 1
	for i, r := range t.rows {
		if 2*among(r, t.isNumber) > len(t.numeric) {
			break
		}
		if names := among(r, t.isText); names >= most {
			t.header, first, most = r, i+1, names
		}
	}
	t.rows = t.rows[first:]
}

// findHeaderInComment takes a comment just above the rows, if it names the columns. NumPy writes a header so.
func (t *table) findHeaderInComment(text string) {
	line := t.rows[0].line - 1
	if line == 0 {
		return
	}
	comment, ok := strings.CutPrefix(strings.SplitN(text, "\n", line+1)[line-1], "# ")
	records, _ := split(comment, t.separator, true)
	if ok && len(records) == 1 && count(records[0].cells, t.isText) == t.width {
		t.header = record{line, records[0].cells}
	}
}

// mayBeCutAtDecimals reports whether rows that outgrow their header could be numbers with decimal commas, and no quotes.
// Not so if they start with names, or with their own numbers, as R writes them.
func (t *table) mayBeCutAtDecimals() bool {
	numbered := true
	for i, r := range t.rows {
		if slices.ContainsFunc(t.numeric, func(column int) bool { return strings.ContainsAny(r.cell(column), ".,") }) {
			return false
		}
		numbered = numbered && r.cell(0) == strconv.Itoa(i+1)
	}
	return t.separator == ',' && (len(t.header.cells) < t.width-1 || !numbered && t.numeric[0] == 0)
}

// alignHeader moves a header that is one name short to the right, if the first column can be the names of the rows. R writes them so.
func (t *table) alignHeader() {
	if len(t.header.cells) != t.width-1 {
		return
	}
	seen := map[string]bool{}
	for _, r := range t.rows {
		if seen[r.cell(0)] {
			return
		}
		seen[r.cell(0)] = true
	}
	if 2*count(t.rows, func(r record) bool { return r.cell(t.width-1) != "" }) > len(t.rows) {
		t.header.cells = slices.Insert(t.header.cells, 0, "")
	}
}

// fits reports whether a row's numbers are where those of the others are. Columns of text after them may be left off when empty.
func (t *table) fits(r record) bool {
	for column := t.width; column < len(r.cells); column++ {
		if cell := r.cells[column]; cell != "" && (t.isNumber(cell) || t.header.cell(column) == "") {
			return false
		}
	}
	return len(r.cells) > t.numeric[len(t.numeric)-1]
}

func (t *table) name(column int) string {
	return cmp.Or(strings.Join(strings.Fields(t.header.cell(column)), " "), "column "+strconv.Itoa(column+1))
}

func (t *table) names(columns []int) (names []string) {
	for _, column := range columns {
		names = append(names, t.name(column))
	}
	return names
}

// find returns the column of numbers that has a name, or a position from 1.
func (t *table) find(name string) (int, error) {
	name = strings.TrimSpace(name)
	named := slices.DeleteFunc(slices.Clone(t.numeric), func(column int) bool { return !strings.EqualFold(t.name(column), name) })
	position, _ := strconv.Atoi(name) // Anything else gives 0.
	switch {
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		return 0, fmt.Errorf("columns %d and %d are both called %q: give a position", named[0]+1, named[1]+1, name)
	case slices.Contains(t.numeric, position-1):
		return position - 1, nil
	}
	return 0, fmt.Errorf("%q is not among the columns of numbers: %s", name, strings.Join(t.names(t.numeric), ", "))
}

// choose returns the columns that xs names, and last the one that y does. The default for y is the last column of
// numbers. That for xs is all the others, except one that a header leaves unnamed, which numbers the rows.
func (t *table) choose(xs []string, y string) (columns []int, err error) {
	response := t.numeric[len(t.numeric)-1]
	if y != "" {
		if response, err = t.find(y); err != nil {
			return nil, err
		}
	}
	for _, x := range xs {
		column, err := t.find(x)
		if err != nil {
			return nil, err
		}
		if column == response {
			return nil, fmt.Errorf("%s cannot predict itself: name another column with -y", t.name(column))
		}
		columns = append(columns, column)
	}
	if xs == nil {
		columns = slices.DeleteFunc(slices.Clone(t.numeric), func(column int) bool {
			return column == response || column == 0 && t.header.line != 0 && t.header.cell(0) == ""
		})
	}
	if len(columns) == 0 {
		return nil, errors.New("no other named column holds numbers: choose some with -x")
	}
	return append(columns, response), nil
}

// variable is a column of the rows that are fitted.
type variable struct {
	name   string
	values []float64
}

// read returns some columns, and remarks on what it has left out.
func (t *table) read(columns []int) (variables []variable, remarks []string, err error) {
	for _, name := range t.names(columns) {
		variables = append(variables, variable{name: name})
	}
	var incomplete []int
	end := len(t.rows) // Where the closing rows of totals start.
	for end > 0 && (t.rows[end-1].lacks(columns) || t.isTotal(end-1, columns)) {
		end--
	}
	for i, r := range t.rows {
		if r.lacks(columns) {
			incomplete = append(incomplete, r.line)
			continue
		}
		if i >= end || t.isSubtotal(r) {
			remarks = append(remarks, fmt.Sprintf("left out line %d, which holds totals", r.line))
			continue
		}
		for j, column := range columns {
			x, ok := t.parse(r.cell(column))
			if !ok {
				return nil, nil, fmt.Errorf("line %d: %s is %q, which is not a finite number", r.line, t.name(column), r.cell(column))
			}
			variables[j].values = append(variables[j].values, x)
		}
	}
	if len(incomplete) > 0 {
		remarks = append(remarks, fmt.Sprintf("left out rows with a missing value: %d, the first on line %d", len(incomplete), incomplete[0]))
	}
	if unused := t.unused(columns); len(unused) > 0 {
		remarks = append(remarks, "left out columns: "+strings.Join(t.names(unused), ", "))
	}
	return variables, remarks, nil
}

var (
	totalLabel    = regexp.MustCompile(`(?i)^((grand )?totals?|sum|mean|average|median):?$`)
	groupLabel    = regexp.MustCompile(`(?i) total:?$`)
	subtotalLabel = regexp.MustCompile(`(?i)^sub-?total:?$`)
)

// isLabelled reports whether a cell of r matches, and is the only one like it in its column. Average may be a grade, like Good.
func (t *table) isLabelled(r record, label *regexp.Regexp) bool {
	for column, cell := range r.cells {
		repeats := func(other record) bool { return other.line != r.line && other.cell(column) == cell }
		if label.MatchString(cell) && !slices.ContainsFunc(t.rows, repeats) {
			return true
		}
	}
	return false
}

func (t *table) isSubtotal(r record) bool {
	return slices.ContainsFunc(r.cells, subtotalLabel.MatchString) || t.isLabelled(r, groupLabel)
}

// isTotal reports whether a row says so, or each number in some of its columns is the sum of those above it.
func (t *table) isTotal(row int, columns []int) bool {
	last := t.rows[row]
	if t.isLabelled(last, totalLabel) {
		return true
	}
	const rounding = 1e-6
	sums := 0
	for _, column := range columns {
		total, ok := t.parse(last.cell(column))
		above := make([]float64, row)
		for i := range above {
			if x, ok := t.parse(t.rows[i].cell(column)); ok {
				above[i] = x
			}
		}
		if ok && math.Abs(floats.Sum(above)-total) > rounding*math.Abs(total) {
			return false
		} else if ok && total != 0 {
			sums++
		}
	}
	return sums > 0 && row >= 3
}

// unused returns the other columns that hold anything.
func (t *table) unused(columns []int) (others []int) {
	for column := range t.width {
		if !slices.Contains(columns, column) && slices.ContainsFunc(t.rows, func(r record) bool { return r.cell(column) != "" }) {
			others = append(others, column)
		}
	}
	return others
}

func (t *table) String() string {
	header := "no header"
	if t.header.line != 0 {
		header = fmt.Sprint("the header on line ", t.header.line)
	}
	return fmt.Sprintf("%q between cells, %q before decimals, %s", string(t.separator), t.decimal, header)
}
