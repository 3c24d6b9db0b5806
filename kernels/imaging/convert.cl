// Converts colours from one format to another, by way of sRGB times alpha, with white as 1. A work-item takes a pixel at a time.

// A bit for each format of package imaging. Tests of bits do not become a table of jumps, which some CPUs are slow on.
enum { GRAY = 1, RGB = 2, RGBA = 4, NRGBA = 8, LINEAR_RGB = 16, YCBCR = 32, HSV = 64 };

#define RED 0.299f
#define GREEN 0.587f
#define BLUE 0.114f
#define NO_CHROMA (128.0f / 255)

// Written so that a grey keeps its level exactly.
INLINE float luma(float4 p) { return p.y + RED * (p.x - p.y) + BLUE * (p.z - p.y); }

INLINE float4 to_rgba(int format, float4 p) {
  if (format & GRAY) return (float4)(p.xxx, 1);
  if (format & RGBA) return p;
  if (format & NRGBA) return (float4)(p.xyz * p.w, p.w);
  if (format & LINEAR_RGB) p = p <= 0.0031308f ? 12.92f * p : 1.055f * powr(p, 1 / 2.4f) - 0.055f;
  if (format & YCBCR) {
    const float blue = 2 * (1 - BLUE) * (p.y - NO_CHROMA), red = 2 * (1 - RED) * (p.z - NO_CHROMA);
    return (float4)(p.x + red, p.x - RED / GREEN * red - BLUE / GREEN * blue, p.x + blue, 1);
  }
  if (format & HSV) {
    const float4 turn = p.x + (float4)(0, 2.0f / 3, 1.0f / 3, 0), ramp = fabs(6 * (turn - floor(turn)) - 3) - 1;
    p = p.z * (1 - p.y * (1 - clamp(ramp, 0.0f, 1.0f)));
  }
  return (float4)(p.xyz, 1);
}

INLINE float4 from_rgba(int format, float4 p) {
  if (format & GRAY) return luma(p);
  if (format & NRGBA) return (float4)(p.w == 0 ? (float3)0 : p.xyz / p.w, p.w);
  if (format & LINEAR_RGB) return p <= 0.04045f ? p / 12.92f : powr((p + 0.055f) / 1.055f, 2.4f);
  if (format & YCBCR) {
    const float y = luma(p);
    return (float4)(y, NO_CHROMA + 0.5f / (1 - BLUE) * (p.z - y), NO_CHROMA + 0.5f / (1 - RED) * (p.x - y), 0);
  }
  if (format & HSV) {
    const float value = fmax(fmax(p.x, p.y), p.z), chroma = value - fmin(fmin(p.x, p.y), p.z);
    if (chroma == 0) return (float4)(0, 0, value, 0);
    const float sixths = value == p.x ? (p.y - p.z) / chroma : value == p.y ? 2 + (p.z - p.x) / chroma : 4 + (p.x - p.y) / chroma;
    return (float4)((sixths < 0 ? sixths + 6 : sixths) / 6, value == 0 ? 0 : chroma / value, value, 0);
  }
  return p;
}

__kernel GROUP(ITEMS) void convert(PICTURE(dst), PICTURE(src), int to, int from, float white, float unit) {
  OPEN(dst);
  OPEN(src);
  EACH_PLACE(y, x, dst.width, 1) {
    const float4 p = read_pixel(src, y, x) * unit;
    write_pixel(dst, y, x, (to == from ? p : from_rgba(to, to_rgba(from, p))) * white);
  }
}
