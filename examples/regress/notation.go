package main

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// notation is a way of writing numbers.
type notation struct {
	decimal string
	grouped *regexp.Regexp // If set, it matches a number whose thousands are set apart.
}

var (
	point, comma = notation{decimal: "."}, notation{decimal: ","}
	groupedPoint = notation{".", regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([,'\pZ]\d{3})+(\.\d*)?$`)}
	groupedComma = notation{",", regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([.'\pZ]\d{3})+(,\d*)?$`)}
)

// guessNotation returns the one that finds the most numbers, and how many. Beside 950, 1.250 may be either of two numbers,
// so a tie goes to the one that keeps each column closest together. Between commas, a point always starts decimals.
func guessNotation(records []record, separator rune) (best notation, most int) {
	const rounding = 1e-6
	var least float64
	for i, n := range notationsBeside(separator) {
		numbers, spread := n.survey(records)
		if i == 0 || numbers > most || numbers == most && separator != ',' && spread < least-rounding {
			best, most, least = n, numbers, spread
		}
	}
	return best, most
}

// survey counts the numbers in rows of several cells, and adds up the powers of two that each column's magnitudes span.
func (n notation) survey(records []record) (numbers int, spread float64) {
	type span struct{ low, high float64 }
	var spans []span
	for _, r := range records {
		for column, cell := range r.cells {
			if column == len(spans) {
				spans = append(spans, span{low: math.Inf(1)})
			}
			if x, ok := n.parse(cell); ok && len(r.cells) > 1 {
				if numbers++; x != 0 {
					spans[column] = span{min(spans[column].low, math.Abs(x)), max(spans[column].high, math.Abs(x))}
				}
			}
		}
	}
	for _, s := range spans {
		spread += max(math.Log2(s.high)-math.Log2(s.low), 0)
	}
	return numbers, spread
}

// notationsBeside returns the likeliest first, which decides what 1,234 means if no other cell does.
func notationsBeside(separator rune) []notation {
	if separator == ',' {
		return []notation{point, groupedPoint, comma, groupedComma}
	}
	return []notation{point, comma, groupedPoint, groupedComma}
}

// inBrackets matches an accountant's negative number. Digits alone are more likely to number a column or a note.
var inBrackets = regexp.MustCompile(`^\((.*\D.*)\)$`)

func withoutUnit(cell string) string {
	return strings.TrimFunc(cell, func(r rune) bool { return r == '%' || unicode.In(r, unicode.Sc, unicode.Z) })
}

// parse reads a finite number, with any sign of a currency or a percentage beside it.
func (n notation) parse(cell string) (float64, bool) {
	cell = withoutUnit(strings.ReplaceAll(cell, "−", "-"))
	if rest, ok := strings.CutPrefix(cell, "-"); ok {
		cell = "-" + withoutUnit(rest)
	} else if loss := inBrackets.FindStringSubmatch(cell); loss != nil {
		cell = "-" + withoutUnit(loss[1])
	}
	if n.grouped != nil && n.grouped.MatchString(cell) {
		cell = strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) || strings.ContainsRune("-+"+n.decimal, r) {
				return r
			}
			return -1
		}, cell)
	}
	if strings.Contains(cell, "_") || n.decimal != "." && strings.Contains(cell, ".") {
		return 0, false
	}
	x, err := strconv.ParseFloat(strings.Replace(cell, n.decimal, ".", 1), 64)
	return x, err == nil && math.Abs(x) <= math.MaxFloat64
}

func (n notation) isNumber(cell string) bool {
	_, ok := n.parse(cell)
	return ok
}

func (n notation) isText(cell string) bool { return !n.isNumber(cell) && !isMissing(cell) }

func isMissing(cell string) bool {
	return slices.Contains([]string{"", "-", "–", "—", ".", "..", "?", "na", "n/a", "#n/a", "nan", "none", "null"}, strings.ToLower(cell))
}
