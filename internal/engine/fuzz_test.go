package engine_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/internal/engine"
)

// No chain of view calls, with any arguments, gives a valid view that reaches outside its buffer.
func FuzzViews(f *testing.F) {
	f.Add([]byte{7, 1, 2, 3, 4, 5, 0, 0, 1, 2, 0, 0}, 1<<62, -1<<63)
	f.Add([]byte{5, 8, 9, 0, 0, 0, 1, 0, 8, 0, 0, 0, 6, 2, 8, 0, 0, 0}, 1<<31, 720)
	f.Add([]byte{6, 2, 9, 0, 0, 0, 3, 1, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 2, 0, 3, 0, 0, 0}, 0, 360)
	const length = 720
	whole := engine.View{Buf: &engine.Buffer{Len: length}, Rank: 1, Shape: [engine.MaxRank]int{length}, Strides: [engine.MaxRank]int{1}}
	f.Fuzz(func(t *testing.T, calls []byte, wild, wilder int) {
		numbers := []int{0, 1, 2, 3, 4, 5, 6, -1, wild, wilder, -2, 120, 360, length, math.MaxInt, math.MinInt}
		for v := whole; len(calls) >= 6 && v.Err() == nil; calls = calls[6:] {
			var n [5]int
			for i := range n {
				n[i] = numbers[int(calls[i+1])%len(numbers)]
			}
			v = [...]func() engine.View{
				func() engine.View { return v.Slice(n[0], n[1], n[2]) },
				func() engine.View { return v.Step(n[0], n[1]) },
				func() engine.View { return v.Index(n[0], n[1]) },
				func() engine.View { return v.Reverse(n[0]) },
				func() engine.View { return v.Permute(n[:min(v.Rank, len(n))]...).T() },
				func() engine.View { return v.Broadcast(n[:1+calls[0]/8%3]...) },
				func() engine.View { return v.Reshape(n[:2+calls[0]/8%3]...) },
				func() engine.View { return v.Strided(n[0], n[1:3], n[3:]) },
			}[calls[0]%8]()
			if v.Err() != nil {
				break
			}
			low, high, count := big.NewInt(int64(v.Offset)), big.NewInt(int64(v.Offset)), big.NewInt(1)
			for axis, extent := range v.Dims() {
				end, reach := high, new(big.Int).Mul(big.NewInt(int64(extent-1)), big.NewInt(int64(v.Strides[axis])))
				if reach.Sign() < 0 {
					end = low
				}
				end.Add(end, reach)
				count.Mul(count, big.NewInt(int64(extent)))
			}
			require.Equal(t, count.String(), big.NewInt(int64(v.Len())).String())
			require.True(t, v.Len() == 0 || low.Sign() >= 0 && high.Cmp(big.NewInt(length)) < 0, "%+v", v)
			require.Equal(t, v.Len() > 0, engine.Overlap(&v, &whole))
		}
	})
}
