// What every FFT kernel computes: a pass, which is a batch of forward transforms of one length, with a step fused at
// the load and another at the store. Long transforms and Bluestein's algorithm are chains of passes.
//
// Signals are numbered through up to four batch dimensions, the first running fastest. A signal may be part of a
// longer one, in which its element e has the position index + e·span; its index is one of its batch coordinates.
//
// BATCH_DIMS  how many batch dimensions the kernel follows, 1 to 4

// Steps. The load conjugates (if its sign says so) before its step, and the store after it.
#define STEP_NONE 0
// At the load, x·table[position], and zero from the limit on.
// At the store, conj(x)·table[position], and nothing is written from the limit on.
#define STEP_WEIGH 1
// At the store only: x times root number index·e of a table of split roots.
#define STEP_TWIDDLE 2

// One end of a pass. Distances are in elements.
typedef struct {
  long offset;
  long stride;   // between the elements of a signal
  long batch[4]; // between signals
  long limit;
  int step;
  real sign;
} End;

typedef struct {
  End in, out;
  long signals, counts[4], span;
  int index_dim, root_shift;
} Pass;

// A pass arrives as three vectors, whose layout no driver can disagree about.
#define PASS_ARGUMENTS                                                                     \
  __global const real2 *src, __global real2 *dst, __global const real2 *restrict twiddles, \
      __global const real2 *restrict in_table, __global const real2 *restrict out_table,   \
      const long8 packed_in, const long8 packed_out, const long8 packed_batch
#define UNPACK_PASS unpack_pass(packed_in, packed_out, packed_batch)

INLINE End unpack_end(long8 v) {
  const int flags = v.s7;
  const End end = {v.s0, v.s1, {v.s2, v.s3, v.s4, v.s5}, v.s6, flags >> 1, flags & 1 ? -1 : 1};
  return end;
}

INLINE Pass unpack_pass(long8 in, long8 out, long8 v) {
  const Pass pass = {unpack_end(in), unpack_end(out), v.s0, {v.s1, v.s2, v.s3, v.s4}, v.s5, v.s6, v.s7};
  return pass;
}

// Where a signal starts at both ends, and its index.
typedef struct {
  long in, out, index;
} Place;

INLINE Place locate(const Pass *pass, ulong signal) {
  Place at = {pass->in.offset, pass->out.offset, 0};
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
    if (d == pass->index_dim) at.index = coordinate;
  }
  return at;
}

// Root number k, from a table of 2^shift fine roots followed by the coarse ones.
INLINE real2 split_root(__global const real2 *table, int shift, long k) {
  const real2 a = table[k & ((1 << shift) - 1)], b = table[(1 << shift) + (k >> shift)];
  return (real2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

INLINE Complex weigh_in(Complex x, Complex weight) { return times(x, weight); }
INLINE Complex weigh_out(Complex x, Complex weight) { return times(signed_by(x, -1), weight); }
