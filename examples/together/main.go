package main

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/multi"
)

func main() {
	n := flag.Int("n", 2048, "the order of the matrices")
	equal := flag.Bool("equal", false, "give every device the same share, whatever the tuning tables say")
	flag.Parse()
	if err := run(os.Stdout, *n, *equal); err != nil {
		fmt.Fprintln(os.Stderr, "together:", err)
		os.Exit(1)
	}
}

func run(w io.Writer, n int, equal bool) error {
	const largest = 1 << 14
	if n < 1 || n > largest {
		return fmt.Errorf("-n must be from 1 to %d, not %d", largest, n)
	}
	devices, err := openAll()
	for _, d := range devices {
		defer d.Close()
	}
	if err != nil {
		return err
	}
	var shares multi.Option
	if equal {
		shares = multi.Weights(slices.Repeat([]float64{1}, len(devices))...)
	}
	group, err := multi.NewGroup(devices, shares)
	if err != nil {
		return err
	}

	a, c := make([]float32, n*n), make([]float32, n*n)
	for i := range a {
		a[i] = float32(rand.NormFloat64())
	}
	m := multi.Rows(a, n, n, n)
	var elapsed time.Duration
	const rounds = 2 // The first builds the kernels.
	for range rounds {
		start := time.Now()
		if err := group.Gemm(1, m, m.T(), 0, multi.Rows(c, n, n, n)); err != nil {
			return err
		}
		elapsed = time.Since(start)
	}

	for i, stats := range group.Stats() {
		fmt.Fprintf(w, "%6d rows on %v (%d units)\n", stats.Units/rounds, devices[i], devices[i].Info().ComputeUnits)
	}
	var diagonal, squares float64
	for i := range n {
		diagonal += float64(c[i*n+i])
	}
	for _, x := range a {
		squares += float64(x) * float64(x)
	}
	fmt.Fprintf(w, "A·Aᵀ took %v, and its trace is %.4f of the sum of A's squares\n", elapsed.Round(time.Microsecond), diagonal/squares)
	return nil
}

// openAll returns the devices that it opened even with an error.
func openAll() (devices []*device.Device, err error) {
	list := device.List()
	for i := range max(len(list)-1, 1) { // The host comes last.
		d, err := device.Open(device.Select(strconv.Itoa(i)))
		if err != nil {
			return devices, err
		}
		devices = append(devices, d)
	}
	if len(devices) == 1 && list[0].Kind == device.CPU {
		if halves, err := devices[0].Split(2); err == nil {
			return halves, devices[0].Close()
		}
	}
	return devices, nil
}
