// Converts between float32 and the 16-bit types.
//
// It goes through a matrix as the kernels of gemm_steps.cl do. The float32 side is contiguous.

__kernel GROUP(ITEMS) void widen(__global float *wide, __global const ushort *narrow, long4 layout, long m, long n, long matrices, int form) {
  EACH_ELEMENT(matrices, m, n) wide[index] = from_16_bits(narrow[layout.x + row * layout.y + column * layout.z + matrix * layout.w], form);
}

__kernel GROUP(ITEMS) void shorten(__global const float *wide, __global ushort *narrow, long4 layout, long m, long n, long matrices, int form) {
  EACH_ELEMENT(matrices, m, n) narrow[layout.x + row * layout.y + column * layout.z + matrix * layout.w] = to_16_bits(wide[index], form);
}
