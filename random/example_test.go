package random_test

import (
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/random"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[V any](v V, err error) V {
	check(err)
	return v
}

func values[T device.Element](s *device.Stream, a device.Array[T]) []T {
	out := make([]T, a.Len())
	check(a.Download(s, out))
	return out
}

// The output is the same on every device.
func Example() {
	dev := must(device.Open())
	defer dev.Close()
	s, g := dev.Stream(), random.New(42)

	noise := must(device.New[float32](s, 4))
	check(g.Normal(s, noise, 0, 1))
	fmt.Printf("%.3f\n", values(s, noise))

	counts := must(device.New[int32](s, 8))
	check(g.Integers(s, counts, 1, 7))
	fmt.Println(values(s, counts))
	check(g.Poisson(s, counts, 100))
	fmt.Println(values(s, counts))
	// Output:
	// [-0.970 0.194 -1.236 1.924]
	// [6 2 4 3 5 4 4 5]
	// [104 97 110 93 94 83 106 91]
}

// A worker can make its own part of a long run of numbers.
func ExampleGenerator_Skip() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	x := must(device.New[float32](s, 4))
	check(random.New(1).Uniform(s, x, 0, 1))
	fmt.Printf("%.4f\n", values(s, x))

	g := random.New(1)
	g.Skip(2)
	check(g.Uniform(s, x, 0, 1))
	fmt.Printf("%.4f\n", values(s, x))
	// Output:
	// [0.9063 0.0393 0.9458 0.0846]
	// [0.9458 0.0846 0.0316 0.7727]
}

// Go's own generator draws on the host what a device draws into an array.
func ExampleGenerator_Uint64() {
	dev := must(device.Open())
	defer dev.Close()
	s := dev.Stream()

	x := must(device.New[uint64](s, 2))
	check(random.New(7).Bits(s, x))
	fmt.Printf("%x\n", values(s, x))

	rng := rand.New(random.New(7))
	fmt.Printf("%x\n", []uint64{rng.Uint64(), rng.Uint64()})
	// Output:
	// [c009f9dcf4607a2d 15edac821d3aba42]
	// [c009f9dcf4607a2d 15edac821d3aba42]
}
