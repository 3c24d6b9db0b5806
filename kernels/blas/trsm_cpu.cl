// Solves L·X = alpha·B in place on a CPU, for a small L. The host cuts a large one into these and products.
//
// A work-group of one packs L, and takes `each` panels of NV packs of right sides. It goes down a panel RUN rows at a
// time, with those rows in registers.
//
// NV  packs in a panel's row

#define RUN 4

// Each group owns `room` scalars of `scratch`, for a panel's solved rows, L's runs of rows, and its pivots.
__kernel GROUP(1) void trsm(LINES_ARGS, __global scalar *b, long4 b_layout, long columns, scalar alpha, int flags,
                            long panels, long each, __global scalar *scratch, long room) {
  const int n = shape.y, rows = (n + RUN - 1) / RUN * RUN;
  __global vec *solved = (__global vec *)(scratch + get_group_id(0) * room);
  __global scalar *packed = (__global scalar *)(solved + rows * NV);
  __global divisor *pivots = (__global divisor *)(packed + rows * (rows + RUN) / 2);
  const long across = (columns + NV * PACK - 1) / (NV * PACK), start = get_group_id(0) * each;
  for (long panel = start; panel < min(start + each, panels); panel++) {
    const lines l = LINES(panel / across);
    const long left = panel % across * NV * PACK;
    if (panel == start || left == 0) {
      __global scalar *to = packed;
      for (int top = 0; top < rows; top += RUN)
        for (int k = 0; k < top + RUN; k++) UNROLL for (int r = 0; r < RUN; r++) *to++ = -lower(l, top + r, k, flags);
      for (int i = 0; i < rows; i++) pivots[i] = divisor_of(lower(l, i, i, flags));
    }
    __global scalar *own_b = VECTOR(b, panel / across) + left * b_layout.z;
    const int width = min(columns - left, (long)NV * PACK);
#define B(i, v) own_b + row_of(l, i, flags) * b_layout.y + v * PACK * b_layout.z, b_layout.z, (int2)(0, i < n ? width - v * PACK : 0)
    // Where B is stored by columns, this many rows go through registers in squares.
    const int turned = b_layout.y == 1 && width == NV * PACK ? n / PACK * PACK : 0;
#define SQUARE(i, v) own_b + min(row_of(l, i, flags), row_of(l, i + PACK - 1, flags)) + v * PACK * b_layout.z
#define ROW(i, r) (i + (flags & BACKWARD ? PACK - 1 - r : r))
    vec square[PACK];
    for (int v = 0; v < NV; v++)
      for (int i = 0; i < turned; i += PACK) {
        get_turned(square, SQUARE(i, v), b_layout.z);
        UNROLL for (int r = 0; r < PACK; r++) solved[ROW(i, r) * NV + v] = scale_add_vec(alpha, square[r], (vec)0);
      }
    for (int i = turned; i < rows; i++)
      for (int v = 0; v < NV; v++) solved[i * NV + v] = scale_add_vec(alpha, get(B(i, v)), (vec)0);
    __global const scalar *factors = packed;
    for (int top = 0; top < rows; top += RUN, factors += RUN * RUN) {
      vec sum[RUN][NV];
      UNROLL for (int r = 0; r < RUN; r++) UNROLL for (int v = 0; v < NV; v++) sum[r][v] = solved[(top + r) * NV + v];
      for (int k = 0; k < top; k++, factors += RUN)
        UNROLL for (int r = 0; r < RUN; r++) UNROLL for (int v = 0; v < NV; v++) sum[r][v] = times_add(factors[r], solved[k * NV + v], sum[r][v]);
      UNROLL for (int r = 0; r < RUN; r++) UNROLL for (int v = 0; v < NV; v++) {
        UNROLL for (int k = 0; k < r; k++) sum[r][v] = times_add(factors[k * RUN + r], sum[k][v], sum[r][v]);
        solved[(top + r) * NV + v] = sum[r][v] = divide_vec(sum[r][v], pivots[top + r]);
      }
    }
    for (int v = 0; v < NV; v++)
      for (int i = 0; i < turned; i += PACK) {
        UNROLL for (int r = 0; r < PACK; r++) square[r] = solved[ROW(i, r) * NV + v];
        transpose(square);
        UNROLL for (int r = 0; r < PACK; r++) put(SQUARE(i, v) + r * b_layout.z, 1, WHOLE, square[r]);
      }
    for (int i = turned; i < n; i++)
      for (int v = 0; v < NV; v++) put(B(i, v), solved[i * NV + v]);
  }
}
