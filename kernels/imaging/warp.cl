// Interpolates src at an affine function of each pixel of dst. A work-item takes a pixel at a time.
//
// The map is in fixed point with 32 bits of fraction, which is finer than a float across any photo, and the same on
// every device. From pixel (x, y) it gives (s0·x + s1·y + s2, s3·x + s4·y + s5), where whole numbers are the centres of
// pixels. taps is 1 for the pixel at or before that point, 2 for linear weights and 4 for Catmull-Rom's.

INLINE float4 weights_at(long position, int taps) {
  const float t = (uint)position * 0x1p-32f, u = 1 - t;
  if (taps == 1) return (float4)(1, 0, 0, 0);
  if (taps == 2) return (float4)(u, t, 0, 0);
  return (float4)(-0.5f * t * u * u, u * (1 + t - 1.5f * t * t), t * (1 + u - 1.5f * u * u), -0.5f * u * t * t);
}

// The first pixel that counts is (left, top). `inside` promises that all of them lie in src.
INLINE float4 interpolate(picture src, const int inside, const int taps, int left, int top, float4 across, float4 down) {
  float4 sum = -0.0f;
  for (int i = 0; i < taps; i++, down = down.yzwx) {
    const int y = inside ? top + i : extend(top + i, src.height, src.border);
    float4 weights = across * down.x;
    for (int k = 0; k < taps; k++, weights = weights.yzwx) {
      const int x = inside ? left + k : extend(left + k, src.width, src.border);
      const float4 v = inside || (y | x) >= 0 ? read_pixel(src, y, x) : src.outside;
      sum = weights.x != 0 ? weights.x * v + sum : sum;
    }
  }
  return sum;
}

__kernel GROUP(ITEMS) void warp(PICTURE(dst), PICTURE(src), long8 map, int taps) {
  OPEN(dst);
  OPEN(src);
  EACH_PLACE(y, x, dst.width, 1) {
    const long u = map.s0 * x + map.s1 * y + map.s2, v = map.s3 * x + map.s4 * y + map.s5;
    const int left = (u >> 32) - taps / 4, top = (v >> 32) - taps / 4;
    const int inside = (left | top) >= 0 && left + taps <= src.width && top + taps <= src.height;
    const float4 across = weights_at(u, taps), down = weights_at(v, taps);
    write_pixel(dst, y, x,
                !inside     ? interpolate(src, 0, taps, left, top, across, down)
                : taps == 2 ? interpolate(src, 1, 2, left, top, across, down)
                            : interpolate(src, 1, taps, left, top, across, down));
  }
}
