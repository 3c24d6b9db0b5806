package kernels

import (
	"fmt"
	"math/big"
	"strings"
)

// moduli have no common factors, and each has remainders that fit a byte. Their product is 2^117.78.
var moduli = [...]int64{256, 255, 253, 251, 247, 241, 239, 233, 229, 227, 223, 217, 211, 199, 197}

// Moduli is the number of products of bytes that the residue variant makes of one in float64.
const Moduli = len(moduli)

// residueMacros returns the constants of gemm_residue_pack.cl.
func residueMacros() string {
	all := big.NewInt(1)
	for _, p := range moduli {
		all.Mul(all, big.NewInt(p))
	}
	var rows strings.Builder
	for _, p := range moduli {
		var places uint64
		for i := range 8 {
			places |= uint64(1<<(8*i)%p) << (8 * i)
		}
		others := new(big.Int).Div(all, big.NewInt(p))
		weight := others.Mul(others, new(big.Int).ModInverse(others, big.NewInt(p)))
		fmt.Fprintf(&rows, "{%d, %du, {%du, %du}, %d, {%s}},", p, (1<<39+p-1)/p, uint32(places), places>>32, p-1<<60%p, limbs(weight))
	}
	size, _ := all.Float64()
	return fmt.Sprintf("#define MODULI %d\n#define MODULUS_ROWS %s\n#define ALL_MODULI %s\n#define PER_ALL_MODULI %x\n",
		Moduli, rows.String(), limbs(all), 1/size)
}

// limbs writes x as three digits in base 2^40, the lowest first.
func limbs(x *big.Int) string {
	base := big.NewInt(1 << 40)
	rest, low := new(big.Int).DivMod(x, base, new(big.Int))
	high, middle := new(big.Int).DivMod(rest, base, new(big.Int))
	return fmt.Sprintf("%v.0, %v.0, %v.0", low, middle, high)
}
