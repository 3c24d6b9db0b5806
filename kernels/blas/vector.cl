// A pack: the consecutive scalars that a work-item handles as one value. On a CPU it fills a vector register,
// and on a GPU it is one scalar, so one text serves both.
//
// WIDTH   reals in a pack, or 1 for a single scalar
// NARROW  optional: 1 if memory holds float32, which loads widen

#if WIDTH == 1
#define PACK 1
typedef scalar vec;
#else
#define PACK (WIDTH / PARTS)
typedef JOIN(REAL, WIDTH) vec;
#endif
typedef vec loose_vec __attribute__((aligned(sizeof(real))));

#if NARROW
typedef float stored;
#define LOAD_PACK(p) JOIN(convert_double, WIDTH)(JOIN(vload, WIDTH)(0, p))
#else
typedef scalar stored;
#define LOAD_PACK(p) (*(__global const loose_vec *)(p))
#endif

typedef union {
  vec whole;
  scalar at[PACK];
  real parts[PACK * PARTS];
} unpacked;

#if COMPLEX
INLINE vec interleave(vec even, vec odd) {
  even.odd = odd.odd;
  return even;
}
INLINE vec swap_parts(vec z) {
  vec swapped;
  swapped.even = z.odd;
  swapped.odd = z.even;
  return swapped;
}
// A CPU changes some signs faster by a product than by shuffles.
INLINE vec times_i(vec z) { return PACK > 1 ? swap_parts(z) * interleave((vec)-1, (vec)1) : swap_parts(interleave(z, -z)); }
INLINE vec conj_vec(int conjugate, vec z) {
  return PACK > 1 ? z * interleave((vec)1, (vec)(conjugate ? -1 : 1)) : interleave(z, conjugate ? -z : z);
}
INLINE vec splat(scalar z) { return interleave((vec)z.x, (vec)z.y); }
// What depends on b alone is shared by a loop over many a.
INLINE vec mul_add_vec(vec a, vec b, vec sum) {
  const vec swapped = swap_parts(b);
  return swap_parts(a) * interleave(-swapped, b) + (a * interleave(b, swapped) + sum);
}
INLINE vec times_add(scalar a, vec b, vec sum) { return a.y * times_i(b) + (a.x * b + sum); }
#else
INLINE vec times_add(scalar a, vec b, vec sum) { return a * b + sum; }
INLINE vec conj_vec(int conjugate, vec x) { return x; }
INLINE vec splat(scalar x) { return (vec)x; }
INLINE vec mul_add_vec(vec a, vec b, vec sum) { return a * b + sum; }
#endif

SCALE_ADD(scale_add_vec, vec, times_i)

INLINE scalar sum_of(vec v) {
  unpacked u = {v};
  UNROLL for (int step = PACK / 2; step > 0; step /= 2) UNROLL for (int i = 0; i < step; i++) u.at[i] += u.at[i + step];
  return u.at[0];
}

// The functions below touch only the scalars of a pack whose numbers are in the range [kept.x, kept.y).
#define WHOLE (int2)(0, PACK)

INLINE bool is_whole(int2 kept) { return kept.x <= 0 && kept.y >= PACK; }

#if PACK == 1
INLINE vec get_or(real filler, __global const stored *p, long stride, int2 kept) { return is_whole(kept) ? (vec)*p : (vec)filler; }

INLINE void put(__global scalar *p, long stride, int2 kept, vec v) {
  if (is_whole(kept)) *p = v;
}

INLINE vec choose(int2 kept, vec inside, vec others) { return is_whole(kept) ? inside : others; }
#else
// The numbers of the scalars that a pack's reals belong to.
INLINE vec numbers(void) {
  unpacked number;
  UNROLL for (int i = 0; i < WIDTH; i++) number.parts[i] = i / PARTS;
  return number.whole;
}

INLINE bool is_empty(int2 kept) { return max(kept.x, 0) >= min(kept.y, PACK); }

#define INSIDE(kept) (numbers() >= (real)(kept).x && numbers() < (real)(kept).y)

INLINE vec choose(int2 kept, vec inside, vec others) { return is_whole(kept) ? inside : INSIDE(kept) ? inside : others; }

// AVX loads and stores part of a register in one instruction, which OpenCL C has no way to ask for.
#define BYTES (WIDTH * (DOUBLE ? 8 : 4))
#define AS(type, p) (type *)(size_t)(p)
#if DOUBLE
#define X86(name, size) __builtin_ia32_##name##pd##size
#else
#define X86(name, size) __builtin_ia32_##name##ps##size
#endif
#if defined(__clang__) && defined(__AVX512F__) && BYTES == 64 && !NARROW
#define BITS(kept) (((1u << clamp(kept.y, 0, PACK) * PARTS) - 1) & -1u << clamp(kept.x, 0, PACK) * PARTS)
#define LOAD_PART(p, kept, filler) X86(loadu, 512_mask)(AS(const real, p), (vec)filler, BITS(kept))
#define STORE_PART(p, kept, v) X86(storeu, 512_mask)(AS(real, p), v, BITS(kept))
#elif defined(__clang__) && defined(__AVX__) && BYTES == 32 && !NARROW
typedef real machine_vec __attribute__((vector_size(32)));
#define LOAD_PART(p, kept, filler) (INSIDE(kept) ? __builtin_astype(X86(maskload, 256)(AS(const machine_vec, p), INSIDE(kept)), vec) : (vec)filler)
#define STORE_PART(p, kept, v) X86(maskstore, 256)(AS(machine_vec, p), INSIDE(kept), v)
#endif

INLINE vec get_or(real filler, __global const stored *p, long stride, int2 kept) {
  if (is_whole(kept) && stride == 1) return LOAD_PACK(p);
  if (is_whole(kept) && stride == 0) return splat(*p);
#ifdef LOAD_PART
  // An empty part may lie on no page at all, and masking that out takes the processor hundreds of cycles.
  if (stride == 1 && !is_empty(kept)) return LOAD_PART(p, kept, filler);
#endif
  unpacked u = {(vec)filler};
  _Pragma("unroll 1") for (int i = max(kept.x, 0); i < min(kept.y, PACK); i++) u.at[i] = p[i * stride];
  return u.whole;
}

INLINE void put(__global scalar *p, long stride, int2 kept, vec v) {
  if (is_whole(kept) && stride == 1) {
    *(__global loose_vec *)p = v;
    return;
  }
#ifdef STORE_PART
  if (stride == 1 && !is_empty(kept)) {
    STORE_PART(p, kept, v);
    return;
  }
#endif
  const unpacked u = {v};
  _Pragma("unroll 1") for (int i = max(kept.x, 0); i < min(kept.y, PACK); i++) p[i * stride] = u.at[i];
}
#endif

INLINE vec get(__global const stored *p, long stride, int2 kept) { return get_or(0, p, stride, kept); }

// Turns a square of PACK packs about its diagonal.
INLINE void transpose(vec square[PACK]) {
  UNROLL for (int round = 1; round < PACK; round *= 2) {
    unpacked from[PACK], to[PACK];
    UNROLL for (int i = 0; i < PACK; i++) from[i].whole = square[i];
    UNROLL for (int i = 0; i < PACK; i++) UNROLL for (int j = 0; j < PACK; j++) to[i].at[j] = from[i / 2 + j % 2 * (PACK / 2)].at[i % 2 * (PACK / 2) + j / 2];
    UNROLL for (int i = 0; i < PACK; i++) square[i] = to[i].whole;
  }
}

// Loads the square whose columns lie `stride` apart, each in one piece, as its rows.
INLINE void get_turned(vec square[PACK], __global const stored *p, long stride) {
  UNROLL for (int i = 0; i < PACK; i++) square[i] = get(p + i * stride, 1, WHOLE);
  transpose(square);
}

// A whole pack of a long run. A CPU's own prefetching stops at the end of each page.
INLINE vec stream(__global const stored *p) {
#if PACK > 1
  TOUCH((__global const uchar *)p + 2048);
#endif
  return get(p, 1, WHOLE);
}

// The range that holds only scalar i of a pack, if it has one.
INLINE int2 only(long i) {
  const int near = clamp(i, -1L, (long)PACK);
  return (int2)(near, near + 1);
}

INLINE vec real_parts(vec z) {
#if COMPLEX
  z.odd = 0;
#endif
  return z;
}
