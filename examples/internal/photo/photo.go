package photo

import (
	"errors"
	"fmt"
	"image"

	"github.com/kovidgoyal/imaging"
)

// Read returns the picture in a file the right way up, in sRGB.
func Read(name string) (image.Image, error) {
	img, err := decode(name)
	if err != nil {
		return nil, fmt.Errorf("reading %s as a JPEG, PNG, GIF, TIFF or BMP image: %w", name, err)
	}
	return img, nil
}

func decode(name string) (image.Image, error) {
	// Without the option, the library would try ImageMagick where that is installed.
	file, err := imaging.OpenAll(name, imaging.Backends(imaging.GO_IMAGE))
	switch {
	case err != nil:
		return nil, err
	case file.Metadata.Format == imaging.WEBP:
		return nil, errors.New("it is WebP, whose colours would come out faded; convert it first")
	case file.SingleFrame().Bounds().Empty():
		return nil, errors.New("it has no pixels")
	case isMinIsBlackFax(file):
		return imaging.Invert(file.SingleFrame()), nil
	}
	return file.SingleFrame(), nil
}

// isMinIsBlackFax reports whether file is a TIFF of CCITT group 3 or 4 in which 0 is black.
// golang.org/x/image/tiff decodes one as if 0 were white.
func isMinIsBlackFax(file *imaging.Image) bool {
	tags, _ := file.Metadata.Exif()
	if file.Metadata.Format != imaging.TIFF || tags == nil {
		return false
	}
	compression, _ := tags.Get("Compression")
	photometric, _ := tags.Get("PhotometricInterpretation")
	return compression != nil && photometric != nil &&
		(compression.String() == "3" || compression.String() == "4") && photometric.String() == "1"
}
