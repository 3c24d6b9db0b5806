// Fills a contiguous array with random numbers. Each block of the stream becomes two or four elements, whichever
// work-item computes it. Package random's host code defines the same values.
//
// A work-group takes `steps` runs of ITEMS·LANES consecutive blocks.
//
// ITEMS  work-items in a group

enum { BITS, BOUNDED, POISSON, UNIFORM, EXPONENTIAL, NORMAL, LOG_NORMAL };

#define RETRIES 64

// A real number is made from a `source` of as many bits, and a block has SOURCES of them.
#if DOUBLE
typedef pair source;
#define SOURCES 2
#define SOURCE(x, i) pair_of(x, i)
#define BLOCK_OF(v) block_of(WIDE(as_ulong)(v[0]), WIDE(as_ulong)(v[1]))
#define SIGNED WIDE(as_long)
#define FRACTION(s) (REALS(WIDE(as_int)(HIGH(s) & 0x1FFFFFu)) * 0x1p-21 + REALS(LOW(s)) * 0x1p-53)  // AVX2 converts no longs.
#define POSITIVE_FRACTION(s) (FRACTION(s) + 0x1p-53)
#define ANGLE_UNIT (M_PI * 0x1p-65)
#define TERMS 9
#else
typedef word source;
#define SOURCES 4
#define SOURCE(x, i) x.at[i]
#define BLOCK_OF(v) ((block){{WIDE(as_uint)(v[0]), WIDE(as_uint)(v[1]), WIDE(as_uint)(v[2]), WIDE(as_uint)(v[3])}})
#define SIGNED WIDE(as_int)
#define FRACTION(s) (REALS(SIGNED((s) & 0xFFFFFFu)) * 0x1p-24f)
#define POSITIVE_FRACTION(s) (REALS(s) * 0x1p-32f + 0x1p-33f)
#define ANGLE_UNIT (M_PI_F * 0x1p-33f)
#define TERMS 5
#endif
#define SOURCE_BITS (128 / SOURCES)
#define REALS WIDE(JOIN(convert_, REAL))
typedef WIDE(REAL) reals;

#define OVER(n) ((real)1 / n)
__constant real inverse_factorial[] = {
    1, 1, OVER(2), OVER(6), OVER(24), OVER(120), OVER(720), OVER(5040), OVER(40320), OVER(362880), OVER(3628800), OVER(39916800),
    OVER(479001600), OVER(6227020800), OVER(87178291200), OVER(1307674368000), OVER(20922789888000), OVER(355687428096000)};

// The point of the unit circle at s/2^SOURCE_BITS of a turn. The integer gives the nearest quarter turn exactly,
// which spares the reduction that is most of the cost of the built-in sincos, and Taylor series give the rest.
INLINE void circle(source s, reals *x, reals *y) {
  const source quarter = (s + ((source)1 << (SOURCE_BITS - 3))) >> (SOURCE_BITS - 2);
  const reals angle = REALS(SIGNED(s << 2)) * ANGLE_UNIT, square = -angle * angle;
  reals cosine = inverse_factorial[2 * TERMS - 2], sine = inverse_factorial[2 * TERMS - 1];
  UNROLL for (int i = TERMS - 2; i >= 0; i--) {
    cosine = cosine * square + inverse_factorial[2 * i];
    sine = sine * square + inverse_factorial[2 * i + 1];
  }
  sine *= angle;
  *x = (quarter & 1) != 0 ? -sine : cosine;
  *y = (quarter & 1) != 0 ? cosine : sine;
  *x = quarter > 1 ? -*x : *x;
  *y = quarter > 1 ? -*y : *y;
}

// `p` is a shift, a scale and, for UNIFORM, the largest result.
INLINE block to_reals(int op, block x, real4 p) {
  reals v[SOURCES];
  if (op == UNIFORM) {
    // A product written as fma cannot be fused with the sum, so every device rounds twice.
    UNROLL for (int i = 0; i < SOURCES; i++) {
      v[i] = fma(FRACTION(SOURCE(x, i)), (reals)p.y, (reals)0) + p.x;
      v[i] = v[i] > p.z ? (reals)p.z : v[i];
    }
  } else if (op == EXPONENTIAL) {
    UNROLL for (int i = 0; i < SOURCES; i++) v[i] = fabs(log(POSITIVE_FRACTION(SOURCE(x, i)))) * p.y;
  } else {
    UNROLL for (int i = 0; i < SOURCES; i += 2) {  // Box and Muller's transform.
      const reals radius = sqrt(-2 * log(POSITIVE_FRACTION(SOURCE(x, i))));
      circle(SOURCE(x, i + 1), v + i, v + i + 1);
      v[i] = v[i] * radius * p.y + p.x;
      v[i + 1] = v[i + 1] * radius * p.y + p.x;
    }
    if (op == LOG_NORMAL) UNROLL for (int i = 0; i < SOURCES; i++) v[i] = exp(v[i]);
  }
  return BLOCK_OF(v);
}

// Lemire's method: the high half of a source times `count`, unless the low half is below `threshold`.
// A source that is refused gives way to the one in its place in philox(x).
INLINE block bounded_words(block x, ulong seed, uint low, uint count, uint threshold) {
  block kept = x;
#define REFUSED(i) (kept.at[i] * count < threshold)
  for (int tries = 0; tries < RETRIES && ANY(REFUSED(0) | REFUSED(1) | REFUSED(2) | REFUSED(3)); tries++) {
    x = philox(x, seed);
    UNROLL for (int i = 0; i < 4; i++) kept.at[i] = REFUSED(i) ? x.at[i] : kept.at[i];
  }
  UNROLL for (int i = 0; i < 4; i++) kept.at[i] = HIGH(PRODUCT(kept.at[i], count)) + low;
  return kept;
}

INLINE block bounded_pairs(block x, ulong seed, ulong low, ulong count, ulong threshold) {
  pair a = pair_of(x, 0), b = pair_of(x, 1);
  for (int tries = 0; tries < RETRIES && ANY((a * count < threshold) | (b * count < threshold)); tries++) {
    x = philox(x, seed);
    a = a * count < threshold ? pair_of(x, 0) : a;
    b = b * count < threshold ? pair_of(x, 1) : b;
  }
  return block_of(mul_hi(a, (pair)count) + low, mul_hi(b, (pair)count) + low);
}

// Each half of x becomes `low` plus the number of the table's count-1 rising steps that its top 63 bits reach.
INLINE block look_up(block x, __global const ulong *table, ulong low, uint count) {
  union {
    pair whole[2];
    ulong at[2 * LANES];
  } u = {{pair_of(x, 0) >> 1, pair_of(x, 1) >> 1}};
  uint first[2 * LANES] = {0};
  for (; count > 1; count -= count / 2)
    UNROLL for (int i = 0; i < 2 * LANES; i++) first[i] += table[first[i] + count / 2 - 1] <= u.at[i] ? count / 2 : 0;
  UNROLL for (int i = 0; i < 2 * LANES; i++) u.at[i] = low + first[i];
  return block_of(u.whole[0], u.whole[1]);
}

// The blocks of all lanes, one after another.
#if LANES == 1
typedef ulong2 run;
typedef run stored_run;
#else
typedef ulong16 run;
typedef run stored_run __attribute__((aligned(4)));
#endif

INLINE run run_of(block x) {
  run all;
  all.even = pair_of(x, 0);
  all.odd = pair_of(x, 1);
  return all;
}

// Writes elements `first` onwards, as far as they lie in [0, n). Each is the low `size` bytes of a word, or of a pair if `wide`.
INLINE void store(block x, __global uchar *out, long first, long n, int size, int wide, bool in_runs) {
  const run all = run_of(x);
  const int count = 4 * LANES >> wide;
  if (in_runs && first >= 0 && first + count <= n) {
    *(__global stored_run *)(out + first * size) = all;
    return;
  }
  const union {
    run whole;
    ulong at[2 * LANES];
  } u = {all};
  _Pragma("unroll 1") for (int i = max(-first, 0L); i < min(n - first, (long)count); i++) {
    const int place = wide ? i : i / 2;
    const ulong value = (LANES > 1 ? u.at[place] : place ? u.at[1] : u.at[0]) >> (wide ? 0 : i % 2 * 32);
    if (size == 8) ((__global ulong *)out)[first + i] = value;
    if (size == 4) ((__global uint *)out)[first + i] = value;
    if (size == 2) ((__global ushort *)out)[first + i] = value;
    if (size == 1) out[first + i] = value;
  }
}

// `stream` is the seed, the sequence, the first block, and the elements of that block to pass over.
// `range` is the least integer, the number of integers, and BOUNDED's threshold.
__kernel GROUP(ITEMS) void draw(__global uchar *out, long offset, long n, int size, int wide, int steps, ulong4 stream, int op,
                                real shift, real scale, real largest, ulong4 range, __global const ulong *table) {
  const bool in_runs = size == 4 << wide && (LANES > 1 || (offset - stream.w) * size % 16 == 0);
  ulong number = ((ulong)get_group_id(0) * steps * ITEMS + get_local_id(0)) * LANES;
  long first = (number << (2 - wide)) - stream.w;
  out += offset * size;
  number += stream.z;
#define BLOCK(number) philox(block_of((number + LANE_NUMBERS) << 2 >> 2, (pair)stream.y), stream.x)
  const real4 p = (real4)(shift, scale, largest, 0);
#if LANES == 1
  // A block takes a GPU so few instructions that the tests in the general loop would be a third of them.
#define WHOLE_RUNS(known)                                                             \
  if (op == known) {                                                                  \
    __global run *to = (__global run *)(out + first * size);                          \
    _Pragma("unroll 2") for (int i = 0; i < steps * ITEMS; i += ITEMS)                \
      to[i] = run_of(known == BITS ? BLOCK(number + i) : to_reals(known, BLOCK(number + i), p)); \
    return;                                                                           \
  }
  if (in_runs && first >= 0 && first + (4L * ((steps - 1) * ITEMS + 1) >> wide) <= n) {
    WHOLE_RUNS(UNIFORM)
    WHOLE_RUNS(NORMAL)
    if (!DOUBLE) WHOLE_RUNS(BITS)
  }
#endif
  for (; steps > 0 && first < n; steps--, number += ITEMS * LANES, first += 4 * ITEMS * LANES >> wide) {
    block x = BLOCK(number);
    if (DOUBLE || op >= UNIFORM) x = to_reals(op, x, p);
    else if (op == POISSON) x = look_up(x, table, range.x, range.y);
    else if (op == BOUNDED && wide) x = bounded_pairs(x, stream.x, range.x, range.y, range.z);
    else if (op == BOUNDED) x = bounded_words(x, stream.x, range.x, range.y, range.z);
    store(x, out, first, n, size, wide, in_runs);
  }
}
