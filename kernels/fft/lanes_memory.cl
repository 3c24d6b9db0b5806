// How the kernel in lanes.cl moves elements between interleaved arrays and vectors with a signal in each lane.

#define LOAD_LANES JOIN(vload, LANES)
#define STORE_LANES JOIN(vstore, LANES)
// The complex numbers that a vector holds in memory order.
#define PAIRS (LANES / 2)

#define UNEVEN LONG_MIN

// Where each lane's data starts in an array or table.
typedef struct {
  long at[LANES];
  long step; // from each lane to the next, or UNEVEN
} Starts;

INLINE void classify(Starts *s) {
  s->step = s->at[1] - s->at[0];
  for (int l = 2; l < LANES; l++)
    if (s->at[l] - s->at[l - 1] != s->step) s->step = UNEVEN;
}

INLINE void space_evenly(Starts *s, long first, long step) {
  for (int l = 0; l < LANES; l++) s->at[l] = first + l * step;
  s->step = step;
}

// PoCL would do vloadn in halves.
typedef Lanes LooseLanes __attribute__((aligned(sizeof(real))));

INLINE Lanes load_vector(__global const real *from) { return *(__global const LooseLanes *)from; }
INLINE void store_vector(Lanes v, __global real *to) { *(__global LooseLanes *)to = v; }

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

// Signals of fewer than LANES reals each that lie end to end. Whole vectors would reach past the last of them, so they
// go through a buffer with room to spare. The vectors hold a signal each.
INLINE void load_short(Lanes *v, __global const real *from, int reals) {
  real buffer[LANES * LANES];
  for (int i = 0; i < reals; i++) STORE_LANES(LOAD_LANES(i, from), i, buffer);
  STORE_LANES((Lanes)(0), reals, buffer);
  UNROLL for (int l = 0; l < LANES; l++) v[l] = LOAD_LANES(0, buffer + l * reals);
}

INLINE void store_short(const Lanes *v, __global real *to, int reals) {
  real buffer[LANES * LANES];
  UNROLL for (int l = 0; l < LANES; l++) STORE_LANES(v[l], 0, buffer + l * reals);
  for (int i = 0; i < reals; i++) STORE_LANES(LOAD_LANES(i, buffer), i, to);
}

// In what follows an element has `parts` reals, and a real one travels as the real part of a Complex.

INLINE Complex load_adjacent(__global const real *from, int parts) {
  return parts == 1 ? from_real(load_vector(from)) : separate(load_vector(from), load_vector(from + LANES));
}

INLINE void store_adjacent(Complex z, __global real *to, int parts) {
  if (parts == 1) {
    store_vector(z.re, to);
    return;
  }
  Lanes a, b;
  a.even = z.re.lo;
  a.odd = z.im.lo;
  b.even = z.re.hi;
  b.odd = z.im.hi;
  store_vector(a, to);
  store_vector(b, to + LANES);
}

// Reads lane by lane. A lane whose position, index + shift, is missing from the end gets zero.
static Complex gather(__global const real *from, int parts, const Starts *starts, const End *end, const Starts *index,
                      long shift) {
  real re[LANES], im[LANES];
  for (int l = 0; l < LANES; l++) {
    const bool missing = is_missing(end, index->at[l] + shift);
    re[l] = missing ? 0 : from[starts->at[l] * parts];
    im[l] = missing ? 0 : from[starts->at[l] * parts + parts - 1];
  }
  return make_complex(LOAD_LANES(0, re), LOAD_LANES(0, im));
}

// Writes lane by lane, except where the position is missing.
static void scatter(Complex z, __global real *to, int parts, const Starts *starts, const End *end, const Starts *index,
                    long shift) {
  real re[LANES], im[LANES];
  STORE_LANES(z.re, 0, re);
  STORE_LANES(z.im, 0, im);
  for (int l = 0; l < LANES; l++) {
    if (is_missing(end, index->at[l] + shift)) continue;
    to[starts->at[l] * parts + parts - 1] = im[l];
    to[starts->at[l] * parts] = re[l];
  }
}

// Each lane's entry of an end's table, shift beyond its start. If not whole, some lanes' positions are missing.
INLINE Complex look_up(const End *end, const Starts *starts, long shift, bool whole) {
  __global const real2 *table = end->table + shift;
  if (whole && starts->step == 0) return from_pair(table[starts->at[0]]);
  if (whole && starts->step == 1) return load_adjacent((__global const real *)(table + starts->at[0]), 2);
  return gather((__global const real *)table, 2, starts, end, starts, shift);
}

// real.cl works on a copy of the signals in local memory.
typedef struct {
  __local Lanes *at;
} Line;

INLINE Lanes read_real(const Line *line, int i) { return line->at[i]; }
INLINE void write_real(const Line *line, int i, Lanes x) { line->at[i] = x; }
INLINE Complex read_complex(const Line *line, int k) { return make_complex(line->at[2 * k], line->at[2 * k + 1]); }
INLINE Complex read_pair(const Line *line, int j) { return read_complex(line, j); }

INLINE void write_complex(const Line *line, int k, Complex z) {
  line->at[2 * k] = z.re;
  line->at[2 * k + 1] = z.im;
}

INLINE void write_pair(const Line *line, int j, Complex z) { write_complex(line, j, z); }

typedef struct {
  const End *end;
  const Starts *starts;
} Filter;

INLINE Complex read_filter(const Filter *filter, int k) {
  return look_up(filter->end, filter->starts, k * filter->end->stride, true);
}
