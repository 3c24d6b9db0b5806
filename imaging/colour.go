package imaging

import "math"

// colour is a pixel on the host, with white as 1. Its formulas are those of kernels/imaging/convert.cl.
type colour [maxChannels]float32

const (
	red, green, blue = 0.299, 0.587, 0.114 // The shares of luma.
	noChroma         = 128.0 / 255
)

func (p colour) luma() float32 { return p[1] + red*(p[0]-p[1]) + blue*(p[2]-p[1]) }

func (p colour) opaque(f func(float64) float64) colour {
	return colour{float32(f(float64(p[0]))), float32(f(float64(p[1]))), float32(f(float64(p[2]))), 1}
}

func (p colour) toRGBA(f Format) colour {
	switch f {
	case Gray:
		return colour{p[0], p[0], p[0], 1}
	case RGB:
		p[3] = 1
	case NRGBA:
		return colour{p[0] * p[3], p[1] * p[3], p[2] * p[3], p[3]}
	case LinearRGB:
		return p.opaque(func(v float64) float64 {
			if v <= 0.0031308 {
				return 12.92 * v
			}
			return 1.055*math.Pow(v, 1/2.4) - 0.055
		})
	case YCbCr:
		b, r := 2*(1-blue)*(p[1]-noChroma), 2*(1-red)*(p[2]-noChroma)
		return colour{p[0] + r, p[0] - red/green*r - blue/green*b, p[0] + b, 1}
	case HSV:
		return colour{p[0], p[0] + 2.0/3, p[0] + 1.0/3}.opaque(func(turn float64) float64 {
			ramp := math.Abs(6*(turn-math.Floor(turn))-3) - 1
			return float64(p[2]) * (1 - float64(p[1])*(1-min(max(ramp, 0), 1)))
		})
	}
	return p
}

func (p colour) fromRGBA(f Format) colour {
	switch f {
	case Gray:
		return colour{p.luma()}
	case NRGBA:
		if p[3] == 0 {
			return colour{}
		}
		return colour{p[0] / p[3], p[1] / p[3], p[2] / p[3], p[3]}
	case LinearRGB:
		return p.opaque(func(v float64) float64 {
			if v <= 0.04045 {
				return v / 12.92
			}
			return math.Pow((v+0.055)/1.055, 2.4)
		})
	case YCbCr:
		y := p.luma()
		return colour{y, noChroma + 0.5/(1-blue)*(p[2]-y), noChroma + 0.5/(1-red)*(p[0]-y)}
	case HSV:
		return p.hsv()
	}
	return p
}

func (p colour) hsv() colour {
	value := max(p[0], p[1], p[2])
	chroma := value - min(p[0], p[1], p[2])
	var sixths, saturation float32
	switch {
	case chroma == 0:
	case value == p[0]:
		sixths = (p[1] - p[2]) / chroma
	case value == p[1]:
		sixths = 2 + (p[2]-p[0])/chroma
	default:
		sixths = 4 + (p[0]-p[1])/chroma
	}
	if sixths < 0 {
		sixths += 6
	}
	if value != 0 {
		saturation = chroma / value
	}
	return colour{sixths / 6, saturation, value}
}
