package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/examples/internal/outfile"
)

const minWindow, maxWindow = 16, 65536

func main() {
	output := flag.String("o", "", "the PNG to write (default NAME-spectrogram.png in the current folder)")
	window := flag.Int("window", 1024, "samples in a frame: more resolve frequency better, fewer resolve time")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: spectrogram [flags] sound.wav")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() != 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(os.Stdout, flag.Arg(0), *output, *window); err != nil {
		fmt.Fprintln(os.Stderr, "spectrogram:", err)
		os.Exit(1)
	}
}

func run(w io.Writer, input, output string, window int) error {
	if window < minWindow || window > maxWindow || window%2 != 0 {
		return fmt.Errorf("-window must be an even number from %d to %d, not %d", minWindow, maxWindow, window)
	}
	output, err := outfile.Name(input, output, "-spectrogram")
	if err != nil {
		return err
	}
	file, err := os.Open(input)
	if err != nil {
		return err
	}
	defer file.Close()
	sound, err := openSound(file)
	if err != nil {
		return fmt.Errorf("reading %s as a WAV file of PCM, floating-point, A-law or µ-law samples: %w", input, err)
	}
	dev, err := device.Open()
	if err != nil {
		return err
	}
	defer dev.Close()

	start := time.Now()
	gram, err := analyse(dev, sound, window)
	if err != nil {
		return fmt.Errorf("analysing %s: %w", input, err)
	}
	fmt.Fprintf(w, "%s: %.6g s at %d Hz, %d channel(s), analysed on %v in %v\n",
		input, gram.seconds, sound.SampleRate, sound.Channels, dev, time.Since(start).Round(time.Millisecond))
	if uint64(sound.position) < sound.TotalFrames {
		fmt.Fprintf(w, "warning: the header promises %v, so the file was cut short or written to a pipe\n", sound.Duration().Round(time.Millisecond))
	}
	if bin, power := gram.peak(); power > 0 {
		fmt.Fprintf(w, "loudest: %.0f Hz, at %.1f dB of full scale\n", float64(bin)*gram.binHertz, decibels(power))
	} else {
		fmt.Fprintln(w, "the recording is silent")
	}
	if err := outfile.Write(output, gram.picture(filepath.Base(input))); err != nil {
		return err
	}
	fmt.Fprintln(w, "wrote", output)
	return nil
}
