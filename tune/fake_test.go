package tune

import (
	"cmp"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/kernels"
	"github.com/clnum/clnum/kernels/tunefile"
)

var (
	processor = kernels.Target{
		Kind: kernels.CPU, Name: "processor", Arch: "simd256", ComputeUnits: 2, MaxGroup: 4096, LocalMemory: 512 << 10, VectorBytes: 32, Float64: true,
	}
	card = kernels.Target{
		Kind: kernels.GPU, Name: "card", Vendor: kernels.NVIDIA, Arch: kernels.Hopper, ComputeUnits: 132, MaxGroup: 1024, LocalMemory: 48 << 10, Float64: true,
	}
)

// fake is a bench on which times are a function of the row that serves, and every measurement takes 10 ms of its own clock.
type fake struct {
	t      *testing.T
	target kernels.Target
	path   string
	clock  time.Time
	open   int

	time  func(name string, where Where, p kernels.Params) (Sample, error)
	check func(name string, row kernels.Choice) error
}

func newFake(t *testing.T, target kernels.Target, seconds func(name string, p kernels.Params) float64) *fake {
	return &fake{
		t: t, target: target, path: filepath.Join(t.TempDir(), "cache", "tuning.json"),
		time: func(name string, _ Where, p kernels.Params) (Sample, error) {
			return Sample{Seconds: seconds(name, p)}, nil
		},
		check: func(string, kernels.Choice) error { return nil },
	}
}

// bowl is fastest at these values, and a fifth slower for each factor of two away.
func bowl(best kernels.Params) func(string, kernels.Params) float64 {
	return func(_ string, p kernels.Params) float64 {
		seconds := 1.0
		for name, value := range best {
			seconds *= math.Pow(1.2, math.Abs(math.Log2(float64(cmp.Or(p[name], 1))/float64(value))))
		}
		return seconds
	}
}

func (f *fake) options(families ...string) Options {
	return Options{
		Path: f.path, Budget: time.Hour, Families: families, Types: []kernels.Type{kernels.Float32}, now: func() time.Time { return f.clock },
	}
}

func (f *fake) run(opts Options) []Outcome {
	outcomes, err := Run(f.t.Context(), f, opts)
	require.NoError(f.t, err)
	require.Zero(f.t, f.open, "rigs left open")
	return outcomes
}

// saved returns the rows that the library would take from the file.
func (f *fake) saved() Tables {
	file, err := tunefile.Read(f.path)
	require.NoError(f.t, err)
	tables, problems := file.Tables(f.target)
	require.Empty(f.t, problems)
	return tables
}

func (f *fake) Hardware() (kernels.Target, string) { return f.target, "1.0" }

func (f *fake) Open(tables Tables) (Rig, error) {
	f.open++
	return &fakeRig{f, tables, map[string]kernels.Choice{}}, nil
}

type fakeRig struct {
	*fake
	tables Tables
	rows   map[string]kernels.Choice
}

// row returns the row that serves a case. One that no class times has a shape that only an unbounded row covers.
func (s *fakeRig) row(name string) kernels.Choice {
	if row, ok := s.rows[name]; ok {
		return row
	}
	c := s.classOf(name)
	rows, err := c.family.Choices(s.target, c.typ, s.tables[c.family.Name], "")
	require.NoError(s.t, err)
	for _, row := range rows {
		if c.takes(row) && row.Covers(c.cases[0].shape) {
			s.rows[name] = row
			break
		}
	}
	return s.rows[name]
}

var classesByCase = map[[2]string]class{}

// classOf returns the class of a case, with that case alone.
func (f *fake) classOf(name string) class {
	if _, ok := classesByCase[[2]string{f.target.Name}]; !ok {
		classesByCase[[2]string{f.target.Name}] = class{}
		for _, c := range classesFor(f.target) {
			cases := c.cases
			for _, name := range c.ragged {
				cases = append(cases, timed{name, kernels.Shape{M: 1, N: 1, K: 1, Batch: 1}})
			}
			for _, k := range cases {
				c.cases = []timed{k}
				classesByCase[[2]string{f.target.Name, k.name}] = c
			}
		}
	}
	return classesByCase[[2]string{f.target.Name, name}]
}

func (s *fakeRig) Time(name string, where Where) (Sample, error) {
	s.clock = s.clock.Add(10 * time.Millisecond)
	if where != AsRouted {
		return s.time(name, where, nil)
	}
	return s.time(name, where, s.row(name).Params)
}

func (s *fakeRig) Check(name string) error { return s.check(name, s.row(name)) }

func (s *fakeRig) Close() error {
	s.open--
	return nil
}

func outcomeOf(t *testing.T, outcomes []Outcome, suffix string) Outcome {
	for _, o := range outcomes {
		if strings.HasSuffix(o.Class, suffix) {
			return o
		}
	}
	require.FailNow(t, "no class "+suffix)
	return Outcome{}
}
