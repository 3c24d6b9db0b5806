// What every FFT kernel computes: a pass, which is a batch of forward complex transforms of one length, with a step
// fused at the load and another at the store. A filtered pass transforms, multiplies by a filter and transforms again.
// Whatever does not fit one pass is a chain of them.
//
// Signals are numbered through up to four batch dimensions, the first running fastest. A signal may be part of a
// longer one, in which its element e has the position index + e·span. Its index is origin plus slide times one of its
// batch coordinates.
//
// BATCH_DIMS  how many batch dimensions the kernel follows, 1 to 4
// LONG_LINES  1 if a signal may be too long for an int, or for a full table of roots
// HOIST       1 to read tables with NVIDIA's PTX; optional
// FOLDS       1 if an end may be folded; optional

// Steps. The load conjugates (if its sign says so) before its step. The store conjugates and scales after it.
#define STEP_NONE 0
// At the load, x·table[position]. At the store, conj(x)·table[position].
#define STEP_WEIGH 1
// At the store only: x times root number index·e of a table of split roots.
#define STEP_TWIDDLE 2
// At both ends of a filtered pass: Rader's algorithm for a signal of length+1 elements, as dft.Rader has it. The tables
// hold ints. Only registers.cl has this step.
#define STEP_PERMUTE 3
// The two sides of a real transform: see real.cl.
#define STEP_SAMPLES 4
#define STEP_BINS 5

#define KIND_COMPLEX 0
#define KIND_FOURIER 1
#define KIND_TYPE1 2
#define KIND_TYPE2 3 // type 3 is this from bins to samples
#define KIND_TYPE4 4

#if LONG_LINES
typedef long Index;
#else
typedef int Index;
#endif

// One end of a pass. Distances are in elements, which are real or complex as the step has them.
typedef struct {
  long offset;
  long stride;   // between the elements of a signal
  long batch[4]; // between signals
  // If bounded, element e exists only from skip on, and at positions from first up to limit. The others load as zero
  // and are not stored.
  long first, limit, skip;
  bool bounded;
  bool aligned; // real elements 2j and 2j+1 can be moved as one real2
  int step;
  real sign;
  __global const real2 *table;
#if FOLDS
  long fold, last; // real element i loads with fold times element last-i added to it; fold is -1, 0 or 1
#endif
} End;

typedef struct {
  End in, out;
  End filter; // its step is STEP_WEIGH in a filtered pass, and its table the conjugated spectrum
  long signals, counts[4], span, slide, origin;
  int index_dim, root_shift;
  Index length;
  real scale;

  // What real.cl needs.
  int kind;
  Index points;
  bool halved, sine, ortho, windowed;
  __global const real2 *roots, *turns;

  int outer_load; // STEP_NONE, or the first step of a real transform around the pass: see outer.cl
} Pass;

// A pass arrives as vectors, whose layout no driver can disagree about.
#define PASS_ARGUMENTS                                                                                              \
  __global const real2 *src, __global real2 *dst, __global const real2 *restrict twiddles,                          \
      __global const real2 *restrict in_table, __global const real2 *restrict out_table,                            \
      __global const real2 *restrict filter_table, __global const real2 *restrict roots,                            \
      __global const real2 *restrict turns, const long8 packed_in, const long8 packed_out, const long8 packed_filter, \
      const long8 packed_batch, const long8 packed_rest, const real scale
#define UNPACK_PASS                                                                                                \
  {unpack_end(packed_in, packed_rest.s0, 0, in_table), unpack_end(packed_out, packed_rest.s1, packed_rest.s2, out_table), \
   unpack_end(packed_filter, 0, 0, filter_table),                                                                  \
   packed_batch.s0, {packed_batch.s1, packed_batch.s2, packed_batch.s3, packed_batch.s4}, packed_batch.s5,         \
   packed_rest.s3, packed_rest.s4, packed_batch.s6, packed_batch.s7, packed_rest.s5, scale,                        \
   packed_rest.s7 >> 4 & 7, packed_rest.s6, packed_rest.s7 & 1, packed_rest.s7 & 2, packed_rest.s7 & 4,            \
   packed_rest.s7 & 8, roots, turns, packed_rest.s7 >> 7}

INLINE End unpack_end(long8 v, long first, long skip, __global const real2 *table) {
  const int flags = v.s7;
  const End end = {v.s0, v.s1, {v.s2, v.s3, v.s4, v.s5}, first, v.s6, skip, flags & 2, flags & 4, flags >> 3,
                   flags & 1 ? -1 : 1, table};
  return end;
}

// Where a signal starts at both ends and in the filter, and its index.
typedef struct {
  long in, out, filter, index;
} Place;

INLINE Place locate(const Pass *pass, ulong signal) {
  Place at = {pass->in.offset, pass->out.offset, pass->filter.offset, pass->origin};
  UNROLL for (int d = 0; d < BATCH_DIMS; d++) {
    long coordinate = signal;
    if (d < BATCH_DIMS - 1 && signal >= (ulong)pass->counts[d]) {
      signal /= (ulong)pass->counts[d];
      coordinate -= signal * pass->counts[d];
    } else {
      signal = 0;
    }
    at.in += coordinate * pass->in.batch[d];
    at.out += coordinate * pass->out.batch[d];
    at.filter += coordinate * pass->filter.batch[d];
    if (d == pass->index_dim) at.index += coordinate * pass->slide;
  }
  return at;
}

INLINE bool is_missing(const End *end, long position) {
  return end->bounded && (position < end->first || position >= end->limit);
}

INLINE bool is_real_step(const End *end) { return end->step >= STEP_SAMPLES; }

// The reals in an element.
INLINE int parts_of(const Pass *pass, const End *end) {
  return end->step == STEP_SAMPLES || (end->step == STEP_BINS && pass->kind != KIND_FOURIER) ? 1 : 2;
}

// An entry of a table. A compiler forgets that a pointer in a Pass is restricted, and then will not load from it ahead
// of a store. In PTX that can be said outright.
INLINE real2 entry(__global const real2 *table, long k) {
#if HOIST
  real re, im;
#if DOUBLE
  __asm__("ld.global.nc.v2.f64 {%0, %1}, [%2];" : "=d"(re), "=d"(im) : "l"(table + k));
#else
  __asm__("ld.global.nc.v2.f32 {%0, %1}, [%2];" : "=f"(re), "=f"(im) : "l"(table + k));
#endif
  return (real2)(re, im);
#else
  return table[k];
#endif
}

// Root number k, from a table of 2^shift fine roots followed by the coarse ones.
INLINE real2 split_root(__global const real2 *table, int shift, long k) {
  const real2 a = entry(table, k & ((1 << shift) - 1)), b = entry(table, (1 << shift) + (k >> shift));
  return (real2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

INLINE Complex weigh_in(Complex x, Complex weight) { return times(x, weight); }
INLINE Complex weigh_out(Complex x, Complex weight) { return times(conjugate(x), weight); }

// The last thing that happens to a complex element before it is stored.
INLINE Complex outgoing(const Pass *pass, Complex x) {
  return make_complex(x.re * pass->scale, x.im * (pass->scale * pass->out.sign));
}
