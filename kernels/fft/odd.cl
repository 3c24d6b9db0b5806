// The steps of real.cl for a long transform of odd length n, restated around the transform F of a real sequence.
//
// F is its own conjugate mirror image, so the passes keep only half of it. With r the length of the first pass, they
// leave n/r rows of (r+1)/2 elements. Row q starts with bin r·q, and the rows are in digit-reversed order.

// The lengths of the passes, in fields of `bits` bits, the first lowest.
typedef struct {
  ulong radices;
  int bits;
} Rows;

// Sample t of the real sequence.
INLINE real odd_sample(const Pass *pass, const Line *in, Index t) {
  // Type 4 turns its samples by half a bin. Alternating signs turn them by n/2 bins, which is a whole number away.
  if (pass->kind == KIND_TYPE4) return t & 1 ? -get_sample(pass, in, t) : get_sample(pass, in, t);
  // Bins have an even real part and an odd imaginary one, which F keeps apart as in Hartley's transform.
  const Complex z = load_real_step(pass, in, t);
  return z.re + z.im;
}

// Bin k of F.
INLINE Complex bin_in_rows(const Pass *pass, __global const real2 *from, Rows rows, ulong k) {
  const ulong mask = (1UL << rows.bits) - 1, first = rows.radices & mask, width = first / 2 + 1;
  ulong digits = k / first, column = k - digits * first, row = 0;
  const bool mirrored = column >= width;
  if (mirrored) column = first - column, digits = (pass->length - k) / first;
  ulong rest = rows.radices >> rows.bits;
  for (; rest > mask; rest >>= rows.bits) {
    row = row * (rest & mask) + digits % (rest & mask);
    digits /= rest & mask;
  }
  row = row * rest + digits;
  return signed_by(from_pair(from[(long)(row * width + column) * pass->in.stride]), mirrored ? -1 : 1);
}

// Element k of the transform that store_real_step expects.
INLINE Complex odd_element(const Pass *pass, __global const real2 *from, Rows rows, Index k) {
  const Index middle = pass->length / 2;
  if (pass->kind == KIND_TYPE4) k = k < middle ? k + middle + 1 : k - middle;
  const Complex z = bin_in_rows(pass, from, rows, k);
  return pass->out.step == STEP_SAMPLES ? from_real(z.re - z.im) : z;
}
