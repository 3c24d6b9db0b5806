// How the kernel in lanes.cl moves elements between interleaved arrays and vectors with a signal in each lane.

#define LOAD_LANES JOIN(vload, LANES)
#define STORE_LANES JOIN(vstore, LANES)
// The complex numbers that a vector holds in memory order.
#define PAIRS (LANES / 2)

// Where each lane's data starts in an array or table.
typedef struct {
  long at[LANES];
  bool adjacent, same;
} Starts;

INLINE void classify(Starts *s) {
  s->adjacent = s->same = true;
  for (int l = 1; l < LANES; l++) {
    s->adjacent &= s->at[l] == s->at[0] + l;
    s->same &= s->at[l] == s->at[0];
  }
}

INLINE Lanes load_vector(__global const real2 *from) { return LOAD_LANES(0, (__global const real *)from); }

// A streaming store goes past the caches, and needs an aligned address.
INLINE void store_vector(Lanes v, __global real2 *to, bool streaming) {
#ifdef __clang__
  if (streaming) {
    __builtin_nontemporal_store(v, (__global Lanes *)to);
    return;
  }
#endif
  STORE_LANES(v, 0, (__global real *)to);
}

INLINE bool is_aligned(__global const real2 *p) { return (size_t)p % sizeof(Lanes) == 0; }

INLINE Complex separate(Lanes a, Lanes b) { return make_complex((Lanes)(a.even, b.even), (Lanes)(a.odd, b.odd)); }

// Transposes a square of vectors, by separating even and odd entries log2(LANES) times.
INLINE void transpose(Lanes *v) {
  UNROLL for (int width = 1; width < LANES; width *= 2) {
    Complex halves[PAIRS];
    UNROLL for (int i = 0; i < PAIRS; i++) halves[i] = separate(v[2 * i], v[2 * i + 1]);
    UNROLL for (int i = 0; i < PAIRS; i++) {
      v[i] = halves[i].re;
      v[PAIRS + i] = halves[i].im;
    }
  }
}

INLINE Complex load_adjacent(__global const real2 *from) {
  return separate(load_vector(from), load_vector(from + PAIRS));
}

INLINE void store_adjacent(Complex z, __global real2 *to, bool streaming) {
  Lanes a, b;
  a.even = z.re.lo;
  a.odd = z.im.lo;
  b.even = z.re.hi;
  b.odd = z.im.hi;
  store_vector(a, to, streaming);
  store_vector(b, to + PAIRS, streaming);
}

// Reads lane by lane. A lane whose position, index + shift, reaches the limit gets zero.
static Complex gather(__global const real2 *from, const Starts *starts, const Starts *index, long shift, long limit) {
  real re[LANES], im[LANES];
  for (int l = 0; l < LANES; l++) {
    const real2 z = index->at[l] + shift < limit ? from[starts->at[l]] : (real2)(0, 0);
    re[l] = z.x;
    im[l] = z.y;
  }
  return make_complex(LOAD_LANES(0, re), LOAD_LANES(0, im));
}

// Writes lane by lane, except where the position reaches the limit.
static void scatter(Complex z, __global real2 *to, const Starts *starts, const Starts *index, long shift, long limit) {
  real re[LANES], im[LANES];
  STORE_LANES(z.re, 0, re);
  STORE_LANES(z.im, 0, im);
  for (int l = 0; l < LANES; l++)
    if (index->at[l] + shift < limit) to[starts->at[l]] = (real2)(re[l], im[l]);
}
