package bench

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/clnum/clnum/kernels"
)

// routine is one operation on one element type.
type routine struct {
	family   *kernels.Family
	options  []string // Besides variant.
	describe func(spec) (*problem, error)
}

var routines = func() map[string]routine {
	all := blasRoutines()
	maps.Copy(all, fftRoutines())
	maps.Copy(all, lapackRoutines())
	for _, k := range kits {
		maps.Copy(all, k.routines)
	}
	return all
}()

// spec is a case's name, taken apart.
type spec struct {
	routine
	name    string // Of the routine.
	sizes   []int
	batch   int
	band    []int
	variant string
	flags   []string
}

func (s spec) has(flag string) bool { return slices.Contains(s.flags, flag) }

// The options that several families have.
const (
	inPlaceOption, inverseOption, useOption, viewsOption = "inplace", "inverse", "use", "views"
	variantOption                                        = "/variant="
)

// maxElements keeps products of sizes far from overflow, and each size within a C int.
const maxElements = 1<<31 - 1

// parse returns the work that a name stands for. It makes no data.
func parse(name string) (*problem, error) {
	s, err := parseSpec(name)
	var p *problem
	if err == nil {
		p, err = s.problem()
	}
	if err != nil {
		return nil, fmt.Errorf("case %q: %w", name, err)
	}
	return p, nil
}

func (s spec) problem() (*problem, error) {
	p, err := s.describe(s)
	if err != nil {
		return nil, err
	}
	p.spec = s
	for _, op := range p.operands {
		if product(op.shape) > maxElements {
			return nil, fmt.Errorf("an operand of shape %v has more than %d elements", op.shape, maxElements)
		}
	}
	return p, nil
}

func parseSpec(name string) (s spec, err error) {
	parts := strings.Split(name, "/")
	var known bool
	s.name = parts[0]
	if s.routine, known = routines[s.name]; !known {
		return s, fmt.Errorf("the routines are %s", keys(routines))
	}
	if len(parts) < 2 {
		return s, errors.New("it needs sizes, as in sgemm/512x256x64 or zfft/1024")
	}
	if s.sizes, err = parseSizes(parts[1], 1); err != nil {
		return s, err
	}
	s.batch = 1
	for _, option := range parts[2:] {
		if err := s.set(option); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (s *spec) set(option string) (err error) {
	key, value, _ := strings.Cut(option, "=")
	switch {
	case key == "variant":
		s.variant, err = value, CheckVariant(s.family.Name, value)
	case key == "batch" && slices.Contains(s.options, key):
		s.batch, err = parseSize(value, 1)
	case key == "band" && slices.Contains(s.options, key):
		s.band, err = parseSizes(value, 0)
	case slices.Contains(s.options, option):
		s.flags = append(s.flags, option)
	default:
		err = fmt.Errorf("%q is not among its options: %s", option, strings.Join(slices.Concat(s.options, []string{"variant"}), ", "))
	}
	return err
}

func parseSizes(text string, least int) (sizes []int, err error) {
	for part := range strings.SplitSeq(text, "x") {
		size, err := parseSize(part, least)
		if err != nil {
			return nil, err
		}
		sizes = append(sizes, size)
	}
	return sizes, nil
}

func parseSize(text string, least int) (int, error) {
	size, err := strconv.Atoi(text)
	if err != nil || size < least || size > maxElements {
		return 0, fmt.Errorf("%q is not a size from %d to %d", text, least, maxElements)
	}
	return size, nil
}

// caseName is the inverse of [parseSpec]. It leaves out the options that are empty.
func caseName(routine string, sizes []int, options ...string) string {
	texts := make([]string, len(sizes))
	for i, size := range sizes {
		texts[i] = strconv.Itoa(size)
	}
	parts := append([]string{routine, strings.Join(texts, "x")}, options...)
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "/")
}

// onlyOffered returns those of the options that a routine offers, whatever their values.
func onlyOffered(offered, options []string) []string {
	return slices.DeleteFunc(slices.Clone(options), func(option string) bool {
		key, _, _ := strings.Cut(option, "=")
		return !slices.Contains(offered, key)
	})
}

// CheckVariant returns an error unless a family of kernels of this name has the variant.
func CheckVariant(family, variant string) error {
	families := map[string]*kernels.Family{}
	for _, r := range routines {
		families[r.family.Name] = r.family
	}
	f, ok := families[family]
	if !ok {
		return fmt.Errorf("there is no family %q, only %s", family, keys(families))
	}
	if _, ok := f.Variants[variant]; !ok {
		return fmt.Errorf("%s has no variant %q, only %s", family, variant, keys(f.Variants))
	}
	return nil
}

func keys[V any](m map[string]V) string { return strings.Join(slices.Sorted(maps.Keys(m)), ", ") }

func product(sizes []int) float64 {
	p := 1.0
	for _, size := range sizes {
		p *= float64(size)
	}
	return p
}
