// The LU and QR factorisations of an m×n panel on a CPU, where n ≤ m and n ≤ WIDE.
//
// A work-group of one copies its panel into `scratch` by columns, so that all its work is on whole vectors in the cache.
// Each column is followed by zeros, into which loops may run. Pivots count from `first`, the panel's top row.
//
// WIDE  the most columns in a panel

#define EACH 4  // Vectors that a loop takes at a time.
#define STRIDE (EACH * PACK)
#define VEC(column, v) (*(__global loose_vec *)((column) + (v) * PACK))
#define PANEL_ARGS __global real *a, long4 a_layout, long m, int n, long first, __global real *scratch, long pitch

// Copies an m×n matrix, through registers in squares if that transposes it.
INLINE void move(__global real *to, long2 to_steps, __global const real *from, long2 from_steps, long m, int n) {
  const bool turning = PACK > 1 && (to_steps.x == 1 && from_steps.y == 1 || to_steps.y == 1 && from_steps.x == 1);
  const long rows = turning ? m / PACK * PACK : 0;
  const int columns = n / PACK * PACK;
  for (long i = 0; i < rows; i += PACK)
    for (int j = 0; j < columns; j += PACK) {
      vec square[PACK];
      get_turned(square, from + i * from_steps.x + j * from_steps.y, from_steps.x + from_steps.y - 1);
      UNROLL for (int r = 0; r < PACK; r++) VEC(to + i * to_steps.x + j * to_steps.y + r * (to_steps.x + to_steps.y - 1), 0) = square[r];
    }
  for (int j = 0; j < n; j++)
    for (long i = j < columns ? rows : 0; i < m; i++) to[i * to_steps.x + j * to_steps.y] = from[i * from_steps.x + j * from_steps.y];
}

INLINE __global real *take_panel(PANEL_ARGS) {
  __global real *own = scratch + get_group_id(0) * n * pitch;
  move(own, (long2)(1, pitch), MATRIX(a, get_group_id(0)), a_layout.yz, m, n);
  for (int j = 0; j < n; j++)
    for (long i = m; i < pitch; i++) own[j * pitch + i] = 0;
  return own;
}

// The place of the first largest magnitude. A NaN is passed over, unless it comes first.
INLINE long largest_of(__global const real *x, long n) {
  long place = 0;
  real most = fabs(x[0]);
  for (long top = 0; top < n; top += STRIDE) {
    vec larger = 0;
    UNROLL for (int v = 0; v < EACH; v++) larger += fabs(VEC(x + top, v)) > most ? (vec)1 : (vec)0;
    if (sum_of(larger) == 0) continue;
    for (long i = top; i < min(top + STRIDE, n); i++)
      if (fabs(x[i]) > most) place = i, most = fabs(x[i]);
  }
  return place;
}

// Each column takes the updates of all earlier ones in one pass.
__kernel GROUP(1) void lu(PANEL_ARGS, __global int *pivots, long4 pivots_layout) {
  ALONE;
  __global real *own = take_panel(a, a_layout, m, n, first, scratch, pitch);
  for (int j = 0; j < n; j++) {
    __global real *x = own + j * pitch;
    for (int k = 0; k < j; k++)
      for (int i = k + 1; i < j; i++) x[i] -= own[k * pitch + i] * x[k];
    for (long i = j; i < m; i += STRIDE) {
      vec sum[EACH];
      UNROLL for (int v = 0; v < EACH; v++) sum[v] = VEC(x + i, v);
      for (int k = 0; k < j; k++) UNROLL for (int v = 0; v < EACH; v++) sum[v] -= VEC(own + k * pitch + i, v) * x[k];
      UNROLL for (int v = 0; v < EACH; v++) VEC(x + i, v) = sum[v];
    }
    const long p = j + largest_of(x + j, m - j);
    MATRIX(pivots, get_group_id(0))[j * pivots_layout.z] = first + p;
    for (int k = 0; k < n; k++) {
      const real kept = own[k * pitch + j];
      own[k * pitch + j] = own[k * pitch + p], own[k * pitch + p] = kept;
    }
    const real pivot = x[j];
    for (long i = j + 1; i < (pivot == 0 ? 0 : m); i += PACK) VEC(x + i, 0) /= pivot;
  }
  move(MATRIX(a, get_group_id(0)), a_layout.yz, own, (long2)(1, pitch), m, n);
}

// Σ (x·scale)·(y·scale). It sums in blocks, since a long float32 sum loses its later terms.
INLINE real dot_of(__global const real *x, __global const real *y, real scale, long n) {
  const long block = 256 * STRIDE;
  real total = 0;
  for (long top = 0; top < n; top += block) {
    vec sum[EACH] = {0};
    for (long i = top; i < min(top + block, n); i += STRIDE)
      UNROLL for (int v = 0; v < EACH; v++) sum[v] += (VEC(x + i, v) * scale) * (VEC(y + i, v) * scale);
    total += sum_of((sum[0] + sum[1]) + (sum[2] + sum[3]));
  }
  return total;
}

__kernel GROUP(1) void qr(PANEL_ARGS, __global real *tau, long4 tau_layout) {
  ALONE;
  __global real *own = take_panel(a, a_layout, m, n, first, scratch, pitch);
  for (int j = 0; j < n; j++) {
    __global real *x = own + j * pitch + j + 1;
    const long below = m - j - 1;
    const real unit = unit_of(x[largest_of(x, below)]);
    const reflector h = reflector_of(x[-1], unit, dot_of(x, x, inverse_of_unit(unit), below));
    MATRIX(tau, get_group_id(0))[j * tau_layout.z] = h.tau;
    x[-1] = h.beta;
    if (h.tau == 0) continue;
    for (long i = 0; i < below; i += PACK) VEC(x + i, 0) = VEC(x + i, 0) * h.shrink * h.factor;
    for (__global real *y = x + pitch; y < own + n * pitch; y += pitch) {
      const real w = h.tau * (y[-1] + dot_of(x, y, 1, below));
      y[-1] -= w;
      for (long i = 0; i < below; i += STRIDE) UNROLL for (int v = 0; v < EACH; v++) VEC(y + i, v) -= VEC(x + i, v) * w;
    }
  }
  move(MATRIX(a, get_group_id(0)), a_layout.yz, own, (long2)(1, pitch), m, n);
}
