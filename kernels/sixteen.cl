// The 16-bit floating-point types are held as their bits, so they need no half arithmetic. Both round to nearest, and ties to even.

INLINE float from_float16(ushort bits) { return vload_half(0, (const half *)&bits); }
INLINE ushort to_float16(float x) {
  ushort bits;
  vstore_half_rte(x, 0, (half *)&bits);
  return bits;
}

INLINE float from_bfloat16(ushort bits) { return as_float((uint)bits << 16); }
INLINE ushort to_bfloat16(float x) {
  const uint bits = as_uint(x);
  return isnan(x) ? bits >> 16 | 0x40 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}
