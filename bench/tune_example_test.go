package bench_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/clnum/clnum/bench"
	"github.com/clnum/clnum/tune"
)

// The library reads the results from the folder that CLNUM_CACHE names.
func ExampleRunner_ForTuning() {
	runner, err := bench.Open("gpu", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer runner.Close()
	opts := tune.Options{Path: "/var/cache/clnum/tuning.json", Budget: time.Minute, Families: []string{"gemm"}}
	outcomes, err := tune.Run(context.Background(), runner.ForTuning(), opts)
	if err != nil {
		log.Print(err)
	}
	for _, o := range outcomes {
		fmt.Printf("%s: %.2fx %s\n", o.Class, o.Gain, o.Change)
	}
}
