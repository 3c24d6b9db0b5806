// The steps of real.cl for a long transform of odd length n, restated around a sequence whose transform F is symmetric.
// For type 1 that sequence is complex, and even or odd. For the other kinds it is real.
//
// The passes keep only half of F. With r the length of the first pass, they leave n/r rows of (r+1)/2 elements. Row q
// starts with bin r·q, and the rows are in digit-reversed order.

typedef struct {
  ulong radices; // the lengths of the passes, in fields of `bits` bits, the first lowest
  int bits;
  long first_column, columns; // what a load of type 1 takes of the sequence, seen as a matrix with r rows
} Rows;

INLINE ulong lowest_field(Rows rows, ulong fields) { return fields & ((1UL << rows.bits) - 1); }

// Element e of the columns of a sequence of type 1. Its parts are the period's even samples and, from sample n on, its
// odd ones. As n is odd, each has the period's symmetry, and their transforms combine without twiddles.
INLINE Complex column_element(const Pass *pass, const Line *in, Rows rows, ulong e) {
  const Index n = pass->length, row = e / rows.columns;
  const Index t = 2 * (rows.first_column + e + row * (n / lowest_field(rows, rows.radices) - rows.columns));
  return make_complex(get_sample(pass, in, t), get_sample(pass, in, t < n ? t + n : t - n));
}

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
  const ulong first = lowest_field(rows, rows.radices), width = first / 2 + 1, last_row = pass->length / first - 1;
  ulong digits = k / first, column = k - digits * first, row = 0;
  const bool mirrored = column >= width;
  if (mirrored) column = first - column, digits = last_row - digits;
  ulong rest = rows.radices >> rows.bits;
  for (; rest >> rows.bits; rest >>= rows.bits) {
    const ulong radix = lowest_field(rows, rest);
    row = row * radix + digits % radix;
    digits /= radix;
  }
  row = row * rest + digits;
  const Complex z = from_pair(from[(long)(row * width + column) * pass->in.stride]);
  if (pass->kind == KIND_TYPE1) return scaled(z, mirrored && pass->sine ? -1 : 1);
  return signed_by(z, mirrored ? -1 : 1);
}

// Does what store_real_step does for element k.
INLINE void store_odd(const Pass *pass, const Line *out, __global const real2 *from, Rows rows, Index k) {
  const Index middle = pass->length / 2;
  const Complex z = bin_in_rows(pass, from, rows, pass->kind != KIND_TYPE4 ? k : k < middle ? k + middle + 1 : k - middle);
  if (pass->kind != KIND_TYPE1) {
    store_real_step(pass, out, k, pass->out.step == STEP_SAMPLES ? from_real(z.re - z.im) : z, z);
    return;
  }
  // The parts of the sequence have real transforms if they are even, and imaginary ones if they are odd.
  const real even = 2 * (pass->sine ? z.im : z.re), odd = (k & 1 ? -2 : 2) * (pass->sine ? -z.re : z.im);
  put_bin(pass, out, k, make_complex(even + odd, even + odd));
  put_bin(pass, out, pass->length - k, make_complex(even - odd, odd - even));
}
