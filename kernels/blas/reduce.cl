// Reduces each row of a matrix to one value: a dot product, a sum, a norm, or the index of an extreme.
//
// A work-group takes a slice of some rows, with 2^shift work-items along each. If rows have several slices,
// `scan` leaves a tally for each, and `conclude` merges them. The order of every sum is fixed.
//
// OpenCL does not promise that one group sees another's writes. Where it does, the chained variant saves the
// second launch: a row's groups count themselves, and the last to finish merges the tallies.
//
// ITEMS    work-items in a group, a power of two
// EACH     packs that an item loads at a time
// CHAINED  optional: 1 for the chained variant
// PTX      optional: 1 on an NVIDIA GPU

enum { DOT, SUM, ABSOLUTE_SUM, NORM, LARGEST, SMALLEST };

// Bits 0, 1 and 2 of `flags` conjugate X, Y and the result.
enum { COMPLEX_RESULT = 8 };  // A norm is stored with a zero imaginary part.

// A sum is (a, b), its real and imaginary parts. A norm is three sums of squares: a of middling values, b of
// large ones scaled down, and c of small ones scaled up. An extreme is a at `index`, negated for SMALLEST.
typedef struct {
  real a, b, c;
  long index;
} tally;

// Squares between these limits neither underflow nor overflow a sum of 2^47 of them, and nor do scaled ones.
#if DOUBLE
#define SMALL 0x1p-480
#define LARGE 0x1p480
#define UP 0x1p600
#define DOWN 0x1p-544
#else
#define SMALL 0x1p-50f
#define LARGE 0x1p40f
#define UP 0x1p90f
#define DOWN 0x1p-88f
#endif

INLINE tally no_tally(int op) { return (tally){op >= LARGEST ? -INFINITY : 0, 0, 0, 0}; }

INLINE tally merge(int op, tally s, tally t) {
  if (op < LARGEST) return (tally){s.a + t.a, s.b + t.b, s.c + t.c, 0};
  // Choosing between whole structs would send them through memory on NVIDIA.
  const bool later = t.a > s.a || (t.a == s.a && t.index < s.index);
  return (tally){later ? t.a : s.a, 0, 0, later ? t.index : s.index};
}

// A tally for each real of a pack. For an extreme, b is the step at which a was met.
typedef struct {
  vec a, b, c;
} tallies;

INLINE void take(int op, tallies *t, vec x, vec y, int step) {
  const vec size = fabs(x), zero = 0;
  if (op == DOT) t->a = COMPLEX && PACK > 1 ? t->a + mul_add_vec(x, y, zero) : mul_add_vec(x, y, t->a);  // The shorter chain.
  if (op == SUM) t->a += x;
  if (op == ABSOLUTE_SUM) t->a += size;
  if (op == NORM) {
    const vec large = size > LARGE ? x * DOWN : zero, small = size < SMALL ? x * UP : zero;
    const vec middling = size > LARGE || size < SMALL ? zero : x;  // NaN comes here.
    *t = (tallies){middling * middling + t->a, large * large + t->b, small * small + t->c};
  }
  if (op >= LARGEST) {
#if COMPLEX
    const vec both = size + swap_parts(size), key = op == LARGEST ? both : -both;
#else
    const vec key = op == LARGEST ? size : -size;
#endif
    t->b = key > t->a ? (vec)(real)step : t->b;
    t->a = key > t->a ? key : t->a;
  }
}

// The tally of `count` scalars of a pack, from number `lane` on. That one's index was `first`, and each step added `jump`.
INLINE tally merge_lanes(int op, const tallies *t, int lane, int count, long first, int jump) {
  const unpacked a = {t->a}, b = {t->b}, c = {t->c};
  tally all = no_tally(op);
  for (int i = 0; i < count * PARTS; i++) {
    const int at = lane * PARTS + i;
    tally one = {a.parts[at], b.parts[at], c.parts[at], first + (long)b.parts[at] * jump + i / PARTS};
    if (op <= SUM && i % PARTS) one = (tally){0, a.parts[at], 0, 0};
    all = merge(op, all, one);
  }
  return all;
}

// Stepping the pointers spares NVIDIA a 64-bit product for each load, and makes PoCL 7's compiler abort.
#if PTX && PACK == 1
#define STEPPING 1
#else
#define STEPPING 0
#endif

// The tally of the packs that start at `first`, `jump` apart, up to `end`.
INLINE tally run(int op, __global const stored *x, long x_stride, __global const stored *y, long y_stride, long first,
                 long end, int jump, int flags) {
  const real filler = op >= LARGEST ? NAN : 0;
  tallies t = {(vec)no_tally(op).a, (vec)0, (vec)0};
  const int length = max(end - first, 0L);
  x += first * x_stride;
  y += first * y_stride;
  int step = 0;
  if (PACK > 1 && x_stride == 1 && (op != DOT || y_stride == 1))
    for (; step < length / PACK; step++)
      take(op, &t, conj_vec(op <= SUM && flags & 1, stream(x + (long)step * PACK)), op == DOT ? conj_vec(flags & 2, stream(y + (long)step * PACK)) : (vec)0, step);
  for (; step * jump < length; step += EACH) {
    vec u[EACH], v[EACH];
    UNROLL for (int i = 0; i < EACH; i++) {
      const int at = (step + i) * jump, ahead = STEPPING ? 0 : at;
      const int2 kept = (int2)(0, length - at);
      u[i] = get_or(filler, x + ahead * x_stride, x_stride, kept);
      v[i] = op == DOT ? get(y + ahead * y_stride, y_stride, kept) : (vec)0;
      if (STEPPING) x += jump * x_stride, y += jump * y_stride;
    }
    UNROLL for (int i = 0; i < EACH; i++) take(op, &t, conj_vec(op <= SUM && flags & 1, u[i]), conj_vec(flags & 2, v[i]), step + i);
  }
  return merge_lanes(op, &t, 0, PACK, first, jump);
}

// Gives the first of each 2^shift items the tally of them all.
INLINE tally merge_items(int op, tally t, int shift, __local tally *shared) {
#if ITEMS > 1
  const int item = get_local_id(0), lane = item & ((1 << shift) - 1);
  for (int step = 1 << shift >> 1; step > 0; step >>= 1) {
    if (lane >= step && lane < 2 * step) shared[item] = t;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < step) t = merge(op, t, shared[item + step]);
  }
#endif
  return t;
}

// OpenCL lets a float32 root be off by several units, hence the correction.
INLINE real root(real x) {
  const real r = sqrt(x);
  return isnormal(r) ? r + fma(-r, r, x) / (2 * r) : r;
}

INLINE real norm_of(tally t) {
  if (t.b > 0) return root(t.b + t.a * DOWN * DOWN) * (1 / DOWN);
  if (t.a == 0) return root(t.c) * (1 / UP);
  return root(t.a + t.c * (1 / UP) * (1 / UP));
}

// As in the reference BLAS, a NaN is an extreme only if it comes first.
INLINE void deliver(int op, tally t, __global const stored *x, long n, __global void *result, long at, int flags) {
  if (op >= LARGEST) {
    ((__global long *)result)[at] = n == 0 ? -1 : has_nan(*x) ? 0 : t.index;
    return;
  }
  const real value = op == NORM ? norm_of(t) : t.a;
  if (COMPLEX && (op <= SUM || flags & COMPLEX_RESULT))
    ((__global real2 *)result)[at] = (real2)(value, op > SUM ? 0 : flags & 4 ? -t.b : t.b);
  else
    ((__global real *)result)[at] = value;
}

// A layout is (offset, unused, stride along a row, stride between rows). `parts` is null if rows have one slice.
#define REDUCE_ARGS                                                                                        \
  __global const stored *x, long4 x_layout, __global void *result, long4 result_layout, __global tally *parts, \
      long4 size /* rows, n, rows for a group, a slice's length */, uint slices, int shift, int op, int flags

#define DELIVER(t, row) deliver(op, t, x + x_layout.x + row * x_layout.w, size.y, result, result_layout.x + row * result_layout.w, flags)

// The group merges the tallies of a row's slices, if `wanted`. PoCL hangs on barriers within a branch.
INLINE void gather(REDUCE_ARGS, bool wanted, long row, __local tally *shared) {
  tally t = no_tally(op);
  _Pragma("unroll 4") for (uint slice = get_local_id(0); wanted && slice < slices; slice += ITEMS) t = merge(op, t, parts[row * slices + slice]);
  t = merge_items(op, t, wanted ? 31 - clz(ITEMS) : 0, shared);
  if (wanted && get_local_id(0) == 0) DELIVER(t, row);
}

#define GATHER(wanted, row) gather(x, x_layout, result, result_layout, parts, size, slices, shift, op, flags, wanted, row, shared)

#if PTX
#define DEVICE_FENCE __asm__ volatile("fence.acq_rel.gpu;" ::: "memory")
#else
#define DEVICE_FENCE mem_fence(CLK_GLOBAL_MEM_FENCE)
#endif

// Counts a group whose tally is written. The last one sees all the others' tallies, and leaves the count at zero.
INLINE bool is_last(volatile __global uint *count, uint groups) {
  DEVICE_FENCE;
  if (atomic_inc(count) != groups - 1) return false;
  DEVICE_FENCE;
  *count = 0;
  return true;
}

#if PACK > 1
#define ACROSS 64

// Rows that are neighbours in memory take a scalar of a pack each, ACROSS packs at a time.
INLINE void scan_across(REDUCE_ARGS, __global const stored *y, long4 y_layout) {
  const long slice = get_group_id(0) % slices, first = slice * size.w, top = get_group_id(0) / slices * size.z;
  const long bottom = min(top + size.z, size.x);
  const int length = min(size.w, size.y - first);
  for (long start = top; start < bottom; start += ACROSS * PACK) {
    const int rows = min(bottom - start, (long)ACROSS * PACK);
    tallies t[ACROSS];
    for (int p = 0; p * PACK < rows; p++) t[p] = (tallies){(vec)no_tally(op).a, (vec)0, (vec)0};
    for (int step = 0; step < length; step++) {
      __global const stored *u = x + x_layout.x + start + (first + step) * x_layout.z;
      __global const stored *v = y + y_layout.x + start * y_layout.w + (first + step) * y_layout.z;
      for (int p = 0; p * PACK < rows; p++) {
        const int2 kept = (int2)(0, rows - p * PACK);
        TOUCH(u + p * PACK + 4 * x_layout.z);
        take(op, &t[p], conj_vec(op <= SUM && flags & 1, get(u + p * PACK, 1, kept)),
             op == DOT ? conj_vec(flags & 2, get(v + p * PACK * y_layout.w, y_layout.w, kept)) : (vec)0, step);
      }
    }
    for (int r = 0; r < rows; r++) {
      const long row = start + r;
      const tally all = merge_lanes(op, &t[r / PACK], r % PACK, 1, first, 1);
      if (parts) parts[row * slices + slice] = all;
      else DELIVER(all, row);
    }
  }
}
#endif

// On a GPU, the rows for a group are ITEMS >> shift. If that is one, `counts` may have a zero for each row.
__kernel GROUP(ITEMS) void scan(REDUCE_ARGS, __global const stored *y, long4 y_layout, volatile __global uint *counts) {
  __local tally shared[ITEMS];
#if PACK > 1
  if (x_layout.w == 1 && x_layout.z != 1 && size.z >= PACK) {
    scan_across(x, x_layout, result, result_layout, parts, size, slices, shift, op, flags, y, y_layout);
    return;
  }
#endif
  const uint slice = get_group_id(0) % slices, item = get_local_id(0), lane = item & ((1 << shift) - 1);
  for (int pass = 0; pass < (ITEMS > 1 ? 1 : size.z); pass++) {
    const long row = (uint)get_group_id(0) / slices * size.z + pass + (item >> shift);
    const long end = row < size.x ? min((slice + 1) * size.w, size.y) : 0;
#define RUN(op)                                                                                            \
  run(op, x + x_layout.x + row * x_layout.w, x_layout.z, y + y_layout.x + row * y_layout.w, y_layout.z,    \
      slice * size.w + lane * PACK, end, PACK << shift, flags)
    tally t;
    switch (op) {
      case DOT: t = RUN(DOT); break;
#if !NARROW
      case SUM: t = RUN(SUM); break;
      case ABSOLUTE_SUM: t = RUN(ABSOLUTE_SUM); break;
      case NORM: t = RUN(NORM); break;
      case LARGEST: t = RUN(LARGEST); break;
      default: t = RUN(SMALLEST);
#endif
    }
    t = merge_items(op, t, shift, shared);
    if (lane == 0 && row < size.x) {
      if (parts) parts[row * slices + slice] = t;
      else DELIVER(t, row);
    }
  }
#if CHAINED
  __local int last;
  const uint row = get_group_id(0) / slices;
  if (item == 0) last = counts && is_last(counts + row, slices);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  GATHER(last, row);
#endif
}

// A group takes one row.
__kernel GROUP(ITEMS) void conclude(REDUCE_ARGS) {
  __local tally shared[ITEMS];
  GATHER(true, get_group_id(0));
}
