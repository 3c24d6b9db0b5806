package bench

import (
	"cmp"
	"strings"

	gonumblas "gonum.org/v1/gonum/blas"

	"github.com/clnum/clnum/bench/internal/peer"
)

// integer returns the value of an argument that is a size.
func (c *blasCall) integer(arg string) (int, bool) {
	n, ok := map[string]int{"m": c.m, "n": c.n, "k": c.k, "kl": c.kl, "ku": c.ku, "band": c.ku}[arg]
	return n, ok
}

// parts returns the value of an argument that is a scalar: one part if it is real, else two. It is nil for any other.
func (c *blasCall) parts(arg string) []float64 {
	scalar, ok := map[string]struct {
		value  complex128
		isReal bool
	}{
		"alpha": {c.alpha, c.traits.has(realAlpha)}, "beta": {c.beta, c.traits.has(realBeta)},
		"cos": {c.rotation[0][0], true}, "sin": {c.rotation[0][1], c.traits.has(realAlpha)},
	}[arg]
	switch {
	case !ok:
		return nil
	case scalar.isReal || !c.typ.IsComplex():
		return []float64{real(scalar.value)}
	}
	return []float64{real(scalar.value), imag(scalar.value)}
}

func (c *blasCall) rotmParams() gonumblas.DrotmParams {
	h := c.rotation
	return gonumblas.DrotmParams{Flag: gonumblas.Rescaling, H: [4]float64{real(h[0][0]), real(h[1][0]), real(h[0][1]), real(h[1][1])}}
}

func otherTriangle(uplo gonumblas.Uplo) gonumblas.Uplo {
	return gonumblas.Upper + gonumblas.Lower - uplo
}

// peerArgs gives a column-major library our memory, in which it sees the transposes.
func (c *blasCall) peerArgs() (args []peer.Arg) {
	flip := gonumblas.NoTrans
	if c.ta == gonumblas.NoTrans {
		flip, _ = swapIf(c.traits.has(hermitian), gonumblas.Trans, gonumblas.ConjTrans)
	}
	params := c.rotmParams()
	fixed := map[string]peer.Arg{
		"ta": peer.FlagOf(c.ta), "tb": peer.FlagOf(c.tb), "flip": peer.FlagOf(flip), "diag": peer.FlagOf(c.diag),
		"uplo": peer.FlagOf(otherTriangle(c.uplo)), "side": peer.FlagOf(gonumblas.Left + gonumblas.Right - c.side),
		"params": peer.Numbers{Parts: append([]float64{float64(params.Flag)}, params.H[:]...), Double: c.typ.IsDouble()},
	}
	for name := range strings.FieldsSeq(cmp.Or(c.mirror, c.args)) {
		arg := fixed[name]
		if n, ok := c.integer(name); ok {
			arg = peer.Int(n)
		} else if parts := c.parts(name); parts != nil {
			arg = peer.Numbers{Parts: parts, Double: c.typ.IsDouble()}
		} else if a := c.array(name); name == "result" {
			arg = peer.Result{Operand: a.operand, Type: a.typ}
		} else if a != nil {
			arg = peer.Array{Operand: a.operand, LD: a.ld(), Stride: a.size(), Type: a.typ}
		}
		args = append(args, arg)
	}
	return args
}
