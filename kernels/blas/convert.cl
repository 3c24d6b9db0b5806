// Converts between float32 and the 16-bit types, with no need for half arithmetic.
//
// It goes through a matrix as the kernels of gemm_steps.cl do. The float32 side is contiguous.

__kernel GROUP(ITEMS) void widen(__global float *wide, __global const ushort *narrow, long4 layout, long m, long n, long matrices, int brain) {
  EACH_ELEMENT(matrices, m, n) {
    const long at = layout.x + row * layout.y + column * layout.z + matrix * layout.w;
    wide[index] = brain ? as_float((uint)narrow[at] << 16) : vload_half(at, (__global const half *)narrow);
  }
}

// Both types round to nearest, and ties to even.
__kernel GROUP(ITEMS) void shorten(__global const float *wide, __global ushort *narrow, long4 layout, long m, long n, long matrices, int brain) {
  EACH_ELEMENT(matrices, m, n) {
    const long at = layout.x + row * layout.y + column * layout.z + matrix * layout.w;
    const uint bits = as_uint(wide[index]);
    if (brain) narrow[at] = isnan(wide[index]) ? bits >> 16 | 0x40 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
    else vstore_half_rte(wide[index], at, (__global half *)narrow);
  }
}
