// Solves L·X = alpha·B in place on a GPU, for a small L. The host cuts a large one into these and products.
//
// A work-group takes COLUMNS right sides, and goes down them in strips of SIDE rows. For each it subtracts
// every earlier strip's share, and then substitutes.
//
// SIDE   rows in a strip
// ITEMS  work-items in a group, a multiple of SIDE

#define COLUMNS (ITEMS * RUN / SIDE)

__kernel GROUP(ITEMS) void trsm(LINES_ARGS, __global scalar *b, long4 b_layout, long columns, scalar alpha, int flags) {
  __local scalar block[SIDE * PITCH], strip[SIDE * COLUMNS];
  const uint across = (columns + COLUMNS - 1) / COLUMNS, group = get_group_id(0), item = get_local_id(0);
  const long column = (long)(group % across) * COLUMNS + item % COLUMNS;
  const lines l = LINES(group / across);
  const int top = item / COLUMNS * RUN, n = l.n;
  __local scalar *solved = strip + item % COLUMNS;
  b = VECTOR(b, group / across) + column * b_layout.z;
#define B(i) b[row_of(l, i, flags) * b_layout.y]
  for (int first = 0; first < n; first += SIDE) {
    scalar v[RUN];
    UNROLL for (int r = 0; r < RUN; r++) v[r] = column < columns && first + top + r < n ? scale_add(alpha, B(first + top + r), (scalar)0) : (scalar)0;
    for (int left = 0; left < first; left += SIDE) {
      scalar earlier[RUN];  // The item wrote these itself.
      UNROLL for (int r = 0; r < RUN; r++) earlier[r] = column < columns ? B(left + top + r) : (scalar)0;
      get_block(block, l, first, left, flags);
      UNROLL for (int r = 0; r < RUN; r++) solved[(top + r) * COLUMNS] = earlier[r];
      barrier(CLK_LOCAL_MEM_FENCE);
      _Pragma("unroll 2") for (int k = 0; k < SIDE; k += RUN) subtract(v, block, solved, COLUMNS, top, k, SIDE);
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    divisor pivots[RUN];
    get_block(block, l, first, first, flags);
    barrier(CLK_LOCAL_MEM_FENCE);
    get_pivots(pivots, block, top);
    substitute(v, pivots, block, solved, COLUMNS, top, min(n - first, SIDE), SIDE);
    UNROLL for (int r = 0; r < RUN; r++)
      if (column < columns && first + top + r < n) B(first + top + r) = v[r];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
