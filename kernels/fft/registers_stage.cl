// One stage of the kernel in registers.cl; the text is repeated for each stage. This is Stockham's form: butterfly b
// takes the elements b + r·LENGTH/RADIX, twiddles and transforms them, and leaves its results DONE apart, so that
// the last stage leaves the spectrum in order.
//
// STAGE       its number, from 0
// RADIX       the size of its butterflies
// NEXT_RADIX  that of the next stage, and 0 in the last of a transform
// STORES      1 in the last stage of all
// DONE        the product of the transform's earlier radices
// TWIDDLES    where its twiddles start: RADIX-1 rows of DONE
// PAD, PITCH  the layout of the exchange that follows: cells left empty after every DONE·RADIX, and cells to a signal

#define BUTTERFLIES (LENGTH / RADIX)
#define NEXT_BUTTERFLIES (LENGTH / NEXT_RADIX)
#define BLOCK (DONE * RADIX)
// How many of a butterfly's elements may exist at an end. The compiler drops the arithmetic of results beyond them.
#define PRESENT (CHIRPED ? (RADIX + 1) / 2 : RADIX)

#if STAGE == 0
INLINE void load_signal(Complex *x, const Pass *pass, Seat seat, __global const real2 *src, __local Cell *tile) {
#if PERMUTED
  load_permuted(pass, src, tile);
  EACH_BUTTERFLY(BUTTERFLIES, seat) {
    UNROLL for (int r = 0; r < RADIX; r++) x[round * RADIX + r] = laid_out(tile, seat, b + r * BUTTERFLIES);
  }
#else
  if (is_spare(pass, seat)) return;
  const Place at = locate(pass, signal_of(seat));
  EACH_BUTTERFLY(BUTTERFLIES, seat) {
    __global const real2 *from = src + at.in + b * pass->in.stride;
    long position = at.index + b * pass->span;
    UNROLL for (int r = 0; r < PRESENT; r++) {
      x[round * RADIX + r] = COMPLEX_IN ? load_complex(pass, from, position) : load_any(pass, src, at, b + r * BUTTERFLIES);
      from += BUTTERFLIES * pass->in.stride;
      position += BUTTERFLIES * pass->span;
    }
  }
#endif
}
#endif

INLINE void JOIN(compute, STAGE)(Complex *x, Seat seat, __global const real2 *twiddles) {
  EACH_BUTTERFLY(BUTTERFLIES, seat) {
    Complex *y = x + round * RADIX;
#if DONE > 1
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
    if (STAGE > 0 || part > 0 || PERMUTED) barrier(CLK_LOCAL_MEM_FENCE);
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
// Lays the transform out in order in local memory.
INLINE void JOIN(lay_out, STAGE)(Complex *x, Seat seat, __local Cell *tile) {
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH_BUTTERFLY(BUTTERFLIES, seat) {
    UNROLL for (int r = 0; r < RADIX; r++)
      put_cell(tile + (seat.slot * ORDERED_PITCH + b + r * BUTTERFLIES), x[round * RADIX + r], 0);
  }
  barrier(STAGE == 0 ? CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE);
}

#if !STORES
INLINE void filter_signal(Complex *x, const Pass *pass, Seat seat, __local Cell *tile) {
  const bool mirrored = ORDERED_PITCH && !PERMUTED;
  if (mirrored) JOIN(lay_out, STAGE)(x, seat, tile);
  const Filter filter = open_filter(pass, locate(pass, is_spare(pass, seat) ? 0 : signal_of(seat)));
  EACH_BUTTERFLY(BUTTERFLIES, seat) {
    UNROLL for (int r = 0; r < RADIX; r++) {
      const int k = b + r * BUTTERFLIES;
      const Complex mirror = mirrored ? laid_out(tile, seat, mirror_of(pass, k)) : zero();
      x[round * RADIX + r] = filter_twins(pass, &filter, k, x[round * RADIX + r], mirror).own;
    }
  }
}
#else
INLINE void store_signal(Complex *x, const Pass *pass, Seat seat, __global real2 *dst, __local Cell *tile) {
#if ORDERED_PITCH && OUT_STEP == STEP_BINS
  JOIN(lay_out, STAGE)(x, seat, tile);
  store_with_mirrors(pass, dst, tile);
#elif PERMUTED
  JOIN(lay_out, STAGE)(x, seat, tile);
  store_permuted(pass, dst, tile);
#else
  if (is_spare(pass, seat)) return;
  const Place at = locate(pass, signal_of(seat));
  EACH_BUTTERFLY(BUTTERFLIES, seat) {
    Complex *y = x + round * RADIX;
    if (pass->out.step == STEP_TWIDDLE) {
      // Lookups scatter over the table, so only the first root and the doublings of its ratio are looked up.
      __global const real2 *table = pass->out.table;
      Complex w[RADIX], ratio = zero();
      w[0] = from_pair(split_root(table, pass->root_shift, at.index * b));
      y[0] = times(y[0], w[0]);
      UNROLL for (int r = 1; r < RADIX; r++) {
        if (r == TOP_BIT(r)) ratio = from_pair(split_root(table, pass->root_shift, at.index * (r * BUTTERFLIES)));
        w[r] = times(w[r - TOP_BIT(r)], ratio);
        y[r] = times(y[r], w[r]);
      }
    }
    __global real2 *to = dst + at.out + b * pass->out.stride;
    long position = at.index + b * pass->span;
    UNROLL for (int r = 0; r < PRESENT; r++) {
      const int k = b + r * BUTTERFLIES;
      if (COMPLEX_OUT) store_complex(pass, y[r], to, k, position);
      else if (k < stored_count(pass)) store_any(pass, dst, at, k, y[r], y[r]);
      to += BUTTERFLIES * pass->out.stride;
      position += BUTTERFLIES * pass->span;
    }
  }
#endif
}
#endif
#endif
