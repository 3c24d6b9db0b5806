package kernels

import (
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"
)

//go:embed *.cl */*.cl
var sources embed.FS

// Program is the text of one OpenCL program. Equal values are built once.
type Program struct {
	Name   string // For error messages.
	Source string
	PTX    PTXEdit
}

// Params are a variant's parameters. Its source sees each as a macro.
type Params map[string]int

// Source returns the macros for params, then scalar.cl set up for the [Scalar]
// type t, then the named files of this folder.
func Source(t Type, params Params, files ...string) string {
	macros := Params{"DOUBLE": 0, "COMPLEX": 0}
	if t.IsDouble() {
		macros["DOUBLE"] = 1
	}
	if t.IsComplex() {
		macros["COMPLEX"] = 1
	}
	maps.Copy(macros, params)
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(macros)) {
		fmt.Fprintf(&b, "#define %s %d\n", name, macros[name])
	}
	b.WriteString(File("scalar.cl"))
	for _, name := range files {
		b.WriteString(File(name))
	}
	return b.String()
}

// File returns an embedded file, marked so that a compiler's log names its lines.
func File(name string) string {
	text, err := sources.ReadFile(name)
	if err != nil {
		panic(err) // Names are constants of this module.
	}
	return fmt.Sprintf("#line 1 %q\n%s\n", name, text)
}
