package main

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// record is a row of the file that has something in it.
type record struct {
	line  int
	cells []string
}

// cell returns the text of a column, which a short row lacks.
func (r record) cell(column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// lacks reports whether a value is missing in any of the columns.
func (r record) lacks(columns []int) bool {
	return slices.ContainsFunc(columns, func(column int) bool { return isMissing(r.cell(column)) })
}

// filled counts the cells that are not empty.
func (r record) filled() int { return count(r.cells, func(cell string) bool { return cell != "" }) }

func count[T any](items []T, has func(T) bool) (n int) {
	for _, item := range items {
		if has(item) {
			n++
		}
	}
	return n
}

// notCells matches a comment, the line with which Excel names the separator, and the rule under a Markdown header.
var notCells = regexp.MustCompile(`(?m)^(# .*|sep=.|[|: ]*---[-|: ]*)$`)

// decode returns a file as UTF-8 with plain line ends.
func decode(file []byte) (string, error) {
	if bytes.HasPrefix(file, []byte("PK\x03\x04")) || bytes.HasPrefix(file, []byte("\xd0\xcf\x11\xe0")) {
		return "", errors.New("it is a workbook or an archive: save the sheet as CSV")
	}
	unmarked := unicode.UTF8.NewDecoder()
	if !utf8.Valid(file) {
		unmarked = charmap.Windows1252.NewDecoder()
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unmarked), file)
	if err != nil {
		return "", err
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return "", errors.New("it is not text, or is UTF-16 with no byte order mark: save it as CSV in UTF-8")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), nil
}

// dialect is how a file writes its cells.
type dialect struct {
	separator rune
	notation
}

// guessSeparator returns the one that finds the most numbers near the start of the text.
func guessSeparator(text string) (best rune, err error) {
	const sampleBytes = 1 << 17
	most := 0
	for _, separator := range "\t;|," { // A comma may be part of a number, so it loses a tie.
		records, _ := split(text[:min(len(text), sampleBytes)], separator, true) // Reading the whole reports any error.
		if _, numbers := guessNotation(records, separator); numbers > most {
			best, most = separator, numbers
		}
	}
	if most == 0 {
		return best, errors.New("it has no rows of numbers with commas, semicolons, tabs or bars between them")
	}
	return best, nil
}

// split returns the records before any error. Unless lazy, a quotation that never ends is one.
func split(text string, separator rune, lazy bool) (records []record, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, lazy, separator != '\t'
	for {
		cells, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF):
			return records, nil
		case errors.Is(err, csv.ErrBareQuote): // As in: 3" nails.
			return split(text, separator, true)
		case err != nil:
			return records, err
		}
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		line, _ := reader.FieldPos(0)
		if r := (record{line, cells}); r.filled() > 0 {
			records = append(records, r)
		}
	}
}
