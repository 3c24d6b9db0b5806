package dropin

import (
	"slices"

	"github.com/clnum/clnum/kernels"
)

// This file has the cost of each kind of LAPACK call.

func cube(n int) float64 { return float64(n) * float64(n) * float64(n) }

// blockedTasks returns the most that further cores multiply the speed of gonum's blocked routines.
func blockedTasks(order int) int {
	const orderForEach, most = 256, 4
	return min(max(order/orderForEach, 1), most)
}

// stepped returns the cost of m×n results that take some steps, each of which needs the one before. It has no operands yet.
func stepped(m, n, steps int, flops float64, hostTasks int) Cost {
	return Cost{Shape: kernels.Shape{M: m, N: n, K: max(steps, 1), Batch: 1}, Flops: flops, Chain: steps, HostTasks: hostTasks}
}

// moving adds an m×n operand that only goes to the device, or only comes back.
func (c Cost) moving(m, n int) Cost {
	bytes := dense(m, n, nil, n).Bytes()
	c.Bytes += float64(bytes)
	c.Operands[slices.Index(c.Operands[:], 0)] = bytes
	return c
}

// overwriting adds an m×n operand that does both.
func (c Cost) overwriting(m, n int) Cost {
	operand := dense(m, n, nil, n)
	c.Bytes += float64(traffic(operand, true) - operand.Bytes())
	return c.moving(m, n)
}

// factorCost is the cost of a blocked routine on an m×n matrix, in place.
func factorCost(m, n int, flops float64) Cost {
	return stepped(m, n, min(m, n), flops, blockedTasks(min(m, n))).overwriting(m, n)
}

func luFlops(m, n int) float64 {
	k := float64(min(m, n))
	return k * k * (float64(max(m, n)) - k/3)
}

func qrFlops(m, n int) float64 { return 2 * luFlops(m, n) }

func luCost(m, n int) Cost    { return factorCost(m, n, luFlops(m, n)) }
func choleskyCost(n int) Cost { return factorCost(n, n, cube(n)/3) }
func qrCost(m, n int) Cost    { return factorCost(m, n, qrFlops(m, n)) }

func leastSquaresCost(long, short, sides int) Cost {
	return factorCost(long, short, qrFlops(long, short)+reflectCost(long, short, sides).Flops).overwriting(long, sides)
}

// invertCost is for a multiple of the work of inverting a triangle.
func invertCost(n int, triangles float64) Cost { return factorCost(n, n, triangles*cube(n)/3) }

func solveCost(n, sides, triangles int) Cost {
	const hiddenSides = 24 // gonum makes a call for each element of a triangle, which costs as much as these.
	flops := float64(triangles) * float64(n) * float64(n) * float64(sides+hiddenSides)
	return stepped(n, sides+hiddenSides, triangles*n, flops, 1).moving(n, n).overwriting(n, sides)
}

// reflectCost is for applying k reflectors to some vectors of length m.
func reflectCost(m, k, vectors int) Cost {
	const hiddenSides = 8 // Joining reflectors into blocks costs as much as these.
	flops := float64(k) * (4*float64(m) - 2*float64(k)) * float64(vectors+hiddenSides)
	return stepped(m, vectors+hiddenSides, k, flops, blockedTasks(min(m, vectors))).moving(m, k).overwriting(m, vectors)
}

// formCost is for forming n columns of the product of k reflectors of length m.
func formCost(m, n, k int) Cost {
	rows, cols, count := float64(m), float64(n), float64(k)
	return stepped(m, n, k, count*(4*rows*cols-2*(rows+cols)*count+4*count*count/3), blockedTasks(n)).overwriting(m, n)
}

// The shares of a matrix that a norm adds up.
const whole, half = 1, 0.5

func normCost(m, n int, share float64) Cost {
	return stepped(m, n, 0, share*float64(m)*float64(n), 1).moving(m, n)
}

func estimateCost(n, triangles int) Cost {
	const usualSolves = 5
	steps := usualSolves * triangles * n
	return stepped(n, n, steps, float64(steps)*float64(n), 1).moving(n, n)
}

// The arithmetic of the decompositions is gonum's, whose rotations take far more than divide and conquer does.

func eigenCost(n int, vectors bool) Cost {
	flops := 4 * cube(n) / 3
	if vectors {
		flops = 9 * cube(n)
	}
	return stepped(n, n, n, flops, 1).overwriting(n, n)
}

// svdCost takes the columns of U and the rows of Vᵀ that are wanted.
func svdCost(m, n, left, right int) Cost {
	k := min(m, n)
	flops := qrFlops(m, n) + qrFlops(k, k)
	for _, side := range [...][2]int{{m, left}, {n, right}} {
		if length, count := side[0], side[1]; count > 0 {
			flops += formCost(length, count, k).Flops + 8*cube(k)
		}
	}
	return stepped(max(m, right), max(n, left), k, flops, 1).moving(m, n).moving(m, left).moving(right, n)
}

// SquareCost returns the cost, on matrices of order n, of the call that is typical of one of LAPACK's routes: getrf,
// potrf, geqrf, getrs, getri, ormqr, gecon, lange, syev or gesvd. The last two find vectors.
func SquareCost(route string, n int) Cost {
	return map[string]Cost{
		kernels.OffloadLU: luCost(n, n), kernels.OffloadCholesky: choleskyCost(n), kernels.OffloadQR: qrCost(n, n),
		kernels.OffloadSolve: solveCost(n, n, 2), kernels.OffloadInvert: invertCost(n, 4), kernels.OffloadReflect: reflectCost(n, n, n),
		kernels.OffloadEstimate: estimateCost(n, 2), kernels.OffloadNorm: normCost(n, n, whole),
		kernels.OffloadEigen: eigenCost(n, true), kernels.OffloadSVD: svdCost(n, n, n, n),
	}[route]
}
