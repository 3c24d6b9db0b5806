package outfile

import (
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
)

// Name returns where to write the picture made from input: chosen or, if that
// is empty, the input's name with a suffix, in the current folder. It refuses
// any path that leads to the input itself.
func Name(input, chosen, suffix string) (string, error) {
	in, err := os.Stat(input)
	if err != nil {
		return "", err
	}
	if chosen == "" {
		chosen = strings.TrimSuffix(filepath.Base(input), filepath.Ext(input)) + suffix + ".png"
	}
	if out, err := os.Stat(chosen); err == nil && os.SameFile(in, out) {
		return "", fmt.Errorf("the output %s is the input; give -o another name", chosen)
	}
	if !strings.EqualFold(filepath.Ext(chosen), ".png") {
		return "", fmt.Errorf("the output is a PNG, so its name must end in .png, and %s does not", chosen)
	}
	return chosen, nil
}

// Write saves img as a PNG.
func Write(name string, img image.Image) error {
	f, err := os.Create(name)
	if err != nil {
		return err
	}
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	return errors.Join(encoder.Encode(f, img), f.Close())
}
