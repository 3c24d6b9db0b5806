// One step of the reduction of a matrix to tridiagonal or bidiagonal form. The host multiplies by the matrix between the two kernels.
//
// Updates wait in two panels of `used` rows each, so the true matrix is A − ownᵀ·other. The next reflector acts on the
// index of `own`. A bidiagonal reduction takes the next step on the transpose, with the panels swapped.
//
// ITEMS  work-items in a group
// EACH   packs that a work-item of `advance` takes at a time
// PANEL  the most rows in a panel, which is even

// The matrix is scaled so that its largest element is about 1. Squares are summed after a scaling by LIFT, which leaves
// room for any order. Below FAINT such a sum has lost digits, and what it measures is far below the matrix's rounding.
#if DOUBLE
#define LIFT 0x1p480
#define FAINT 0x1p-940
#else
#define LIFT 0x1p40f
#define FAINT 0x1p-80f
#endif

// A GPU's work-item waits for its loads, so it issues several at a time.
#if PACK == 1
#define OVERLAP _Pragma("unroll 8")
#else
#define OVERLAP _Pragma("unroll 1")
#endif

INLINE int2 upto(long left) { return (int2)(0, (int)min(left, (long)PACK)); }

INLINE real2 group_sum(__local real2 *shared, real2 mine) {
  const int item = get_local_id(0);
  shared[item] = mine;
  for (int step = ITEMS / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < step) shared[item] += shared[item + step];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return shared[0];
}

// Finds the reflector I − tau·u·uᵀ that maps a line of n elements onto its first. Every group measures the line for itself.
// Group r then takes the product of u and row r of the panel. The last stores u as a new row, and in A as Geqrf would.
__kernel GROUP(ITEMS) void reflect(long n, int used, __global const real *line, long line_at, __global real *own, long own_at, long pitch,
                                   __global real *a, long2 a_at, __global real *tau, long tau_at, __global real *dots) {
  __local real2 shared[ITEMS];
  const int r = get_group_id(0), item = get_local_id(0);
  line += line_at;
  __global real *row = own + own_at + r * pitch;
  __global const real *factor = r < used ? row : line;
  vec squares = 0, products = 0;
  OVERLAP for (long i = 1 + item * PACK; i < n; i += ITEMS * PACK) {
    const vec x = get(line + i, 1, upto(n - i)) * LIFT;
    squares += x * x;
    products += x * get(factor + i, 1, upto(n - i));
  }
  const real2 sums = group_sum(shared, (real2)(sum_of(squares), sum_of(products)));

  const reflector h = reflector_of(line[0], 1 / LIFT, sums.x < FAINT ? 0 : sums.x);
  const real scale = h.shrink * h.factor;
  if (r < used) {
    if (item == 0) dots[r] = row[0] + sums.y * (scale * (1 / LIFT));
    return;
  }
  a += a_at.x;
  if (item == 0) {
    row[0] = 1;
    a[0] = h.beta;
    tau[tau_at] = h.tau;
  }
  for (long i = 1 + item * PACK; i < n; i += ITEMS * PACK) {
    const vec u = get(line + i, 1, upto(n - i)) * scale;
    put(row + i, 1, upto(n - i), u);
    put(a + i * a_at.y, a_at.y, upto(n - i), u);
  }
}

// Given product = Aᵀ·u, adds the y of the update A − u·yᵀ to the other panel, and brings the next line up to date.
// A symmetric matrix takes A − u·yᵀ − y·uᵀ, and the line's first element is its next diagonal one. A group takes `span` elements.
__kernel GROUP(ITEMS) void advance(long n, int used, int symmetric, long span, __global real *own, long own_at, __global real *other, long other_at,
                                   long pitch, __global real *a, long2 a_at, __global const real *taus, long tau_at,
                                   __global const real *dots, __global const real *product, __global real *line) {
  __local real2 shared[ITEMS], factors[PANEL];
  const int item = get_local_id(0);
  own += own_at, other += other_at, a += a_at.x;
  __global real *u = own + used * pitch, *y = other + used * pitch;
  const real tau = taus[tau_at];

  // These become u·y and y[0], as they are before a symmetric y sheds its excess of u.
  real2 sums = (real2)(0, item == 0 ? product[0] : 0);
  for (int r = item; r < used; r += ITEMS) {
    factors[r] = (real2)(dots[r], own[r * pitch]);
    if (symmetric) sums -= dots[r] * (real2)(dots[r ^ 1], other[r * pitch]);
  }
  vec along = 0;
  OVERLAP for (long i = item * PACK; i < (symmetric ? n : 0); i += ITEMS * PACK) along += get(u + i, 1, upto(n - i)) * get(product + i, 1, upto(n - i));
  sums = tau * group_sum(shared, sums + (real2)(sum_of(along), 0));
  const real excess = tau / 2 * sums.x, first = sums.y - excess;

  const long from = get_group_id(0) * span, to = min(from + span, n);
  for (long i = from + item * EACH * PACK; i < to; i += ITEMS * EACH * PACK) {
    vec of_product[EACH], of_line[EACH];
    UNROLL for (int e = 0; e < EACH; e++) of_product[e] = of_line[e] = 0;
    // The panels have room for these whole packs.
    OVERLAP for (int r = 0; r < used; r++) UNROLL for (int e = 0; e < EACH; e++) {
      const vec x = get(other + r * pitch + i + e * PACK, 1, WHOLE);
      of_product[e] += factors[r].x * x;
      of_line[e] += factors[r].y * x;
    }
    UNROLL for (int e = 0; e < EACH; e++) {
      const long k = i + e * PACK;
      if (k >= to) continue;
      const int2 kept = upto(to - k);
      vec new_y = tau * (get(product + k, 1, kept) - of_product[e]);
      vec x = get(a + k * a_at.y, a_at.y, kept) - of_line[e];
      if (symmetric) {
        const vec new_u = get(u + k, 1, kept);
        new_y -= excess * new_u;
        x -= first * new_u;
        put(u + pitch + k, 1, kept, new_y);
        put(y + pitch + k, 1, kept, new_u);
      }
      put(y + k, 1, kept, new_y);
      put(line + k, 1, kept, x - new_y);
    }
  }
  if (symmetric && get_global_id(0) == 0) a[0] = line[0];
}
