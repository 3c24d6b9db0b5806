// One stage of the kernel in registers.cl; the text is repeated for each stage. This is Stockham's form: butterfly b
// takes the elements b + r·LENGTH/RADIX, twiddles and transforms them, and leaves its results DONE apart, so that
// the last stage leaves the spectrum in order.
//
// STAGE       its number, from 0
// RADIX       the size of its butterflies
// NEXT_RADIX  that of the next stage, and 0 in the last
// DONE        the product of the earlier radices
// TWIDDLES    where its twiddles start: RADIX-1 rows of DONE
// PAD, PITCH  the layout of the exchange that follows: cells left empty after every DONE·RADIX, and cells to a signal

#define BUTTERFLIES (LENGTH / RADIX)
#define NEXT_BUTTERFLIES (LENGTH / NEXT_RADIX)
#define BLOCK (DONE * RADIX)

#if STAGE == 0
INLINE void load_signal(Complex *x, const Pass *pass, Seat seat, __global const real2 *src,
                              __global const real2 *table) {
  const ulong signal = (ulong)get_group_id(0) * SLOTS + seat.slot;
  if (SLOTS > 1 && signal >= (ulong)pass->signals) return;
  const Place at = locate(pass, signal);
  const long stride = IN_FORM == FORM_DENSE ? 1 : pass->in.stride;
  EACH_BUTTERFLY(BUTTERFLIES, seat) {
    __global const real2 *from = src + at.in + b * stride;
    long position = at.index + b * pass->span;
    UNROLL for (int r = 0; r < RADIX; r++) {
      x[round * RADIX + r] = load_element(pass, IN_STEP, from, table, position);
      from += BUTTERFLIES * stride;
      position += BUTTERFLIES * pass->span;
    }
  }
}
#endif

INLINE void JOIN(compute, STAGE)(Complex *x, Seat seat, __global const real2 *twiddles) {
  EACH_BUTTERFLY(BUTTERFLIES, seat) {
    Complex *y = x + round * RADIX;
#if STAGE > 0
    __global const real2 *column = twiddles + TWIDDLES + b % DONE;
    Complex w[RADIX];
    UNROLL for (int r = 1; r < RADIX; r++) {
      w[r] = POWERS && r != TOP_BIT(r) ? times(w[TOP_BIT(r)], w[r - TOP_BIT(r)]) : from_pair(column[(r - 1) * DONE]);
      y[r] = times(y[r], w[r]);
    }
#endif
    JOIN(butterfly, RADIX)(y);
  }
}

#if NEXT_RADIX
// Hands the results to the work-items that need them next, through local memory.
INLINE void JOIN(exchange, STAGE)(Complex *x, Seat writer, Seat reader, __local Cell *tile) {
  UNROLL for (int part = 0; part < PARTS; part++) {
    if (STAGE > 0 || part > 0) barrier(CLK_LOCAL_MEM_FENCE);
    EACH_BUTTERFLY(BUTTERFLIES, writer) {
      __local Cell *to = tile + (writer.slot * PITCH + b / DONE * (BLOCK + PAD) + b % DONE);
      UNROLL for (int r = 0; r < RADIX; r++) put_cell(to + r * DONE, x[round * RADIX + r], part);
    }
    // In place, the first barrier also parts the loads from the stores that overwrite them.
    barrier(STAGE == 0 ? CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE);
    EACH_BUTTERFLY(NEXT_BUTTERFLIES, reader) {
      __local const Cell *from = tile + (reader.slot * PITCH + b + b / BLOCK * PAD);
      UNROLL for (int r = 0; r < NEXT_RADIX; r++)
        get_cell(x + round * NEXT_RADIX + r, from + r * (NEXT_BUTTERFLIES / BLOCK * (BLOCK + PAD)), part);
    }
  }
}
#else
INLINE void store_signal(Complex *x, const Pass *pass, Seat seat, __global real2 *dst,
                               __global const real2 *table) {
  const ulong signal = (ulong)get_group_id(0) * SLOTS + seat.slot;
  if (SLOTS > 1 && signal >= (ulong)pass->signals) return;
  const Place at = locate(pass, signal);
  const long stride = OUT_FORM == FORM_DENSE ? 1 : pass->out.stride;
  EACH_BUTTERFLY(BUTTERFLIES, seat) {
    Complex *y = x + round * RADIX;
#if OUT_STEP == STEP_TWIDDLE
    // Lookups scatter over the table, so only the first root and the doublings of its ratio are looked up.
    Complex w[RADIX], ratio = zero();
    w[0] = from_pair(split_root(table, pass->root_shift, at.index * b));
    y[0] = times(y[0], w[0]);
    UNROLL for (int r = 1; r < RADIX; r++) {
      if (r == TOP_BIT(r)) ratio = from_pair(split_root(table, pass->root_shift, at.index * (r * BUTTERFLIES)));
      w[r] = times(w[r - TOP_BIT(r)], ratio);
      y[r] = times(y[r], w[r]);
    }
#endif
    __global real2 *to = dst + at.out + b * stride;
    long position = at.index + b * pass->span;
    UNROLL for (int r = 0; r < RADIX; r++) {
      store_element(pass, OUT_STEP, y[r], to, table, position);
      to += BUTTERFLIES * stride;
      position += BUTTERFLIES * pass->span;
    }
  }
}
#endif
