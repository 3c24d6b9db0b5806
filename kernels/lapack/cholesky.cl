// The Cholesky factorisation of the lower triangle of a block of order n ≤ SIDE, by one work-group on a GPU.
//
// A work-item keeps consecutive rows of one column in registers. Each step shares one column through local memory, and
// takes one barrier. Columns are divided by the roots of their pivots only at the end, so a pivot that is not positive
// leaves 0 or NaN on the diagonal, where the host looks for it.
//
// SIDE  the largest order, which divides ITEMS

#define HELD (SIDE * SIDE / ITEMS)

__kernel GROUP(ITEMS) void cholesky(__global real *a, long4 a_layout, int n) {
  __local real lines[2][SIDE] __attribute__((aligned(16)));
  const int c = get_local_id(0) % SIDE, top = get_local_id(0) / SIDE * HELD;
  a = MATRIX(a, get_group_id(0)) + top * a_layout.y + c * a_layout.z;
  real own[HELD], pivot = 1;
  UNROLL for (int r = 0; r < HELD; r++, a += a_layout.y) own[r] = c <= top + r && top + r < n ? *a : 0;
  for (int j = 0; j < n; j++) {
    __local real *line = lines[j & 1];
    if (c == j) UNROLL for (int r = 0; r < HELD; r++) line[top + r] = own[r];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (c == j) pivot = line[j];
    if (c > j && c < top + HELD) {
      const real factor = line[c] / line[j];
      UNROLL for (int r = 0; r < HELD; r++) own[r] -= line[top + r] * factor;
    }
  }
  const real root = sqrt(pivot), inverse = 1 / root;
  // The way back is not the way there, or the compiler would keep every address in registers.
  UNROLL for (int r = HELD - 1; r >= 0; r--) {
    a -= a_layout.y;
    if ((uint)(top + r - c) < (uint)max(n - c, 0)) *a = top + r == c ? root : own[r] * inverse;
  }
}
