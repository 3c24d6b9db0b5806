// Exchanges row k of A with row pivots[k] on a CPU, for `steps.y` values of k from `steps.x`, in steps of `steps.z`.
//
// `columns` has how many columns there are to do, how many a work-group takes, and the start and length of a gap in them.

INLINE void exchange_runs(__global real *x, __global real *y, long stride, long n) {
  for (long j = 0; j < n; j += PACK) {
    const int2 kept = (int2)(0, min(n - j, (long)PACK));
    const vec from_x = get(x + j * stride, stride, kept), from_y = get(y + j * stride, stride, kept);
    put(x + j * stride, stride, kept, from_y);
    put(y + j * stride, stride, kept, from_x);
  }
}

__kernel GROUP(1) void exchange(__global real *a, long4 a_layout, __global const int *pivots, long4 pivots_layout, long4 steps, long4 columns) {
  ALONE;
  const long across = (columns.x + columns.y - 1) / columns.y, number = get_group_id(0) / across;
  const long left = get_group_id(0) % across * columns.y, right = min(left + columns.y, columns.x);
  a = MATRIX(a, number), pivots = MATRIX(pivots, number);
  for (long j = left, end; j < right; j = end) {
    // A column that lies in one piece takes all its exchanges while it is in the cache.
    end = abs(a_layout.y) < abs(a_layout.z) ? j + 1 : j < columns.z ? min(right, columns.z) : right;
    __global real *part = &AT(a, 0, j < columns.z ? j : j + columns.w);
    for (long turn = 0, k = steps.x; turn < steps.y; turn++, k += steps.z) {
      __global real *x = part + k * a_layout.y, *y = part + AT(pivots, 0, k) * a_layout.y;
      if (end == j + 1) {
        const real kept = *x;
        *x = *y, *y = kept;
      } else if (x != y) {
        exchange_runs(x, y, a_layout.z, end - j);
      }
    }
  }
}
