package profile_test

import (
	"fmt"
	"log"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/profile"
)

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func Example() {
	dev, err := device.Open()
	check(err)
	defer dev.Close()
	s := dev.Stream()

	p, err := profile.Start(dev)
	check(err)
	a, err := device.Upload(s, make([]float32, 1000))
	check(err)
	check(a.Download(s, make([]float32, 1000)))
	report, err := p.Stop()
	check(err)

	for _, call := range report { // fmt.Println(report) prints a table of times and rates.
		fmt.Println(call.Name, call.Bytes)
	}
	// Output:
	// device.Upload 4000
	// device.Download 4000
}
