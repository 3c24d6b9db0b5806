package multi_test

import (
	"fmt"
	"log"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/multi"
)

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func Example() {
	best, err := device.Open()
	check(err)
	defer best.Close()
	host, err := device.Open(device.Select("host"))
	check(err)
	defer host.Close()

	g, err := multi.NewGroup([]*device.Device{best, host}, multi.Weights(2, 1))
	check(err)
	a, c := multi.Rows([]float32{1, 2, 3, 4, 5, 6}, 3, 2, 2), make([]float32, 9)
	check(g.Gemm(1, a, a.T(), 0, multi.Rows(c, 3, 3, 3)))
	fmt.Println(c)
	fmt.Printf("%+v\n", g.Stats())
	// Output:
	// [5 11 17 11 25 39 17 39 61]
	// [{Units:2 Failures:0} {Units:1 Failures:0}]
}
