package bench_test

import (
	"fmt"
	"log"

	"github.com/clnum/clnum/bench"
)

func ExampleRunner_Check() {
	c, err := bench.NewCase("dgemm/30x20x10/nt")
	if err != nil {
		log.Fatal(err)
	}
	runner, err := bench.Open("host", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer runner.Close()
	result := runner.Check(c)
	fmt.Printf("bound %.1e, kept: %t\n", result.Bound, result.Failure == "")
	// Output: bound 1.3e-15, kept: true
}
