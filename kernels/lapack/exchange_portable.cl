// The row exchanges of exchange_cpu.cl on a GPU. A work-group takes WIDE columns.
//
// One exchange after another would wait for memory each time. So WIDE of them are traced back, to find where each row
// that they touch comes from, and those rows are then all loaded and all stored. GANG is at least 2·WIDE.

#define MOVED (2 * WIDE * WIDE / GANG)  // Elements that a work-item carries.

__kernel GROUP(GANG) void exchange(__global real *a, long4 a_layout, __global const int *pivots, long4 pivots_layout, long4 steps, long4 columns) {
  __local int places[GANG], origins[GANG];  // Each exchange has two neighbouring entries, and the rest are -1.
  const uint across = (columns.x + WIDE - 1) / WIDE, number = get_group_id(0) / across, item = get_local_id(0);
  const long j = (long)(get_group_id(0) % across) * WIDE + item % WIDE;
  a = MATRIX(a, number) + (j < columns.z ? j : j + columns.w) * a_layout.z, pivots = MATRIX(pivots, number);
  for (long done = 0; done < steps.y; done += WIDE) {
    const int entries = 2 * min(steps.y - done, (long)WIDE);
    const long k = steps.x + (done + item / 2) * steps.z;
    const int place = places[item] = item >= entries ? -1 : item % 2 ? AT(pivots, 0, k) : k;
    barrier(CLK_LOCAL_MEM_FENCE);
    int row = place, repeated = 0;
    UNROLL for (int e = 2 * WIDE - 2; e >= 0; e -= 2) {
      const int x = places[e], y = places[e + 1];
      row = row == x ? y : row == y ? x : row;
      repeated |= (e < item & x == place) | (e + 1 < item & y == place);
    }
    origins[item] = repeated || row == place ? -1 : row;
    barrier(CLK_LOCAL_MEM_FENCE);
    real values[MOVED];
    UNROLL for (int v = 0; v < MOVED; v++) {
      const int e = v * (GANG / WIDE) + item / WIDE;
      values[v] = j < columns.x && origins[e] >= 0 ? a[origins[e] * a_layout.y] : 0;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    UNROLL for (int v = 0; v < MOVED; v++) {
      const int e = v * (GANG / WIDE) + item / WIDE;
      if (j < columns.x && origins[e] >= 0) a[places[e] * a_layout.y] = values[v];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}
