// Solves L·X = alpha·B in place on a GPU, for an L of at most STRIPS·SIDE rows. The host cuts a larger one into
// these and products.
//
// A work-group holds COLUMNS right sides in registers, and goes down them in strips of SIDE rows. It substitutes
// in one, and subtracts its share from all the later ones.
//
// SIDE   rows in a strip
// ITEMS  work-items in a group, a multiple of SIDE

#define COLUMNS (ITEMS * RUN / SIDE)

__kernel GROUP(ITEMS) void trsm(LINES_ARGS, __global scalar *b, long4 b_layout, long columns, scalar alpha, int flags) {
  __local run panel[SIDE * PITCH], strip[ITEMS];
  const uint across = (columns + COLUMNS - 1) / COLUMNS, group = get_group_id(0), item = get_local_id(0);
  const long column = (long)(group % across) * COLUMNS + item % COLUMNS;
  const int top = item / COLUMNS * RUN, n = shape.y, rows = column < columns ? n - top : 0;
  lines l = LINES(group / across);
  l.curve = 0, l.n = n, l.below = l.above = INT_MAX;  // It is neither packed nor a band, which saves arithmetic.
  __local run *solved = strip + item % COLUMNS;
  b = VECTOR(b, group / across) + column * b_layout.z + row_of(l, top, flags) * b_layout.y;
  const long down = flags & BACKWARD ? -b_layout.y : b_layout.y;

  run next[FETCHED], v[STRIPS];
  fetch_panel(next, l, 0, flags);
  UNROLL for (int s = 0; s < STRIPS; s++) UNROLL for (int r = 0; r < RUN; r++)
    v[s].at[r] = s * SIDE + r < rows ? scale_add(alpha, b[(s * SIDE + r) * down], (scalar)0) : (scalar)0;
  for (int first = 0; first < n; first += SIDE) {
    share_panel(panel, next, flags);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (first + SIDE < n) fetch_panel(next, l, first + SIDE, flags);
    const corner c = corner_of(panel, top);
    substitute(v[0], &c, panel, solved, COLUMNS, top, min(n - first, SIDE), SIDE);
    UNROLL for (int r = 0; r < RUN; r++)
      if (first + r < rows) b[(first + r) * down] = strip[item].at[r];
    UNROLL for (int s = 1; s < STRIPS; s++) {
      v[s - 1] = v[s];
      if (first + s * SIDE >= n) continue;
      _Pragma("unroll 4") for (int left = 0; left < SIDE; left += RUN) {
        const run x = solved[left / RUN * COLUMNS];
        UNROLL for (int k = 0; k < RUN; k++) subtract(&v[s - 1], panel[(left + k) * PITCH + (s * SIDE + top) / RUN], x.at[k], RUN, SIDE);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
