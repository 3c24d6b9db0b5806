// What the stages of the kernel in registers.cl share. Its parameters are described there.

#define FORM_DENSE 0  // a signal's elements are adjacent
#define FORM_ALONG 1  // they are closer together than the signals
#define FORM_ACROSS 2 // the signals are closer together

// Runs a statement for each of count butterflies that falls to this work-item, as number b, in its round-th turn.
// The inner loop runs at most once: it is an `if` that can declare b.
#define EACH_BUTTERFLY(count, seat)                                        \
  UNROLL for (int round = 0; round < ((count) + TEAM - 1) / TEAM; round++) \
    for (uint b = (seat).rank + round * TEAM, once = 1;                    \
         once && ((round + 1) * TEAM <= (count) || b < (count)); once = 0)

#define NEXT_STAGE(before, stage)                                \
  exchange##before(x, before == 0 ? first : later, later, tile); \
  compute##stage(x, later, twiddles);

#if WIDE
#define DECLARE_TILE(name) WIDE_LOCAL(Cell, name)
#else
#define DECLARE_TILE(name) __local Cell name[CELLS]
#endif

// A cell of local memory holds an element, or its real and imaginary parts in turn.
#if PARTS == 1
typedef real2 Cell;
INLINE void put_cell(__local Cell *to, Complex x, int part) { *to = (real2)(x.re, x.im); }
INLINE void get_cell(Complex *x, __local const Cell *from, int part) { *x = from_pair(*from); }
#else
typedef real Cell;
INLINE void put_cell(__local Cell *to, Complex x, int part) { *to = part ? x.im : x.re; }
INLINE void get_cell(Complex *x, __local const Cell *from, int part) {
  if (part) x->im = *from;
  else x->re = *from;
}
#endif

INLINE ulong signal_of(Seat seat) { return (CHAINED ? 0 : (ulong)get_group_id(0) * SLOTS) + seat.slot; }

// The last group may have more slots than signals.
INLINE bool is_spare(const Pass *pass, Seat seat) { return SLOTS > 1 && signal_of(seat) >= (ulong)pass->signals; }

// Element k of a transform that has been laid out in order. Cells are whole elements then.
INLINE Complex laid_out(__local const Cell *tile, Seat seat, int k) {
  Complex z = zero();
  get_cell(&z, tile + (seat.slot * ORDERED_PITCH + k), 0);
  return z;
}

// Short signals that are laid out in order are moved by several teams together, so that their accesses to global memory
// are wide. Those teams take their signals in MERGED turns.
#define MERGED_TEAM (TEAM * MERGED)

INLINE Seat take_merged_seat(int form, int turn) {
  Seat seat = take_seat(form == FORM_ACROSS, SLOTS / MERGED, MERGED_TEAM);
  seat.slot += turn * (SLOTS / MERGED);
  return seat;
}

// Stores a transform that has been laid out in order.
INLINE void store_with_mirrors(const Pass *pass, __global real2 *dst, __local const Cell *tile) {
  UNROLL for (int turn = 0; turn < MERGED; turn++) {
    const Seat seat = take_merged_seat(OUT_FORM, turn);
    if (is_spare(pass, seat)) return;
    const Place at = locate(pass, signal_of(seat));
    UNROLL for (int start = 0; start <= LENGTH / 2; start += MERGED_TEAM) {
      const int k = start + seat.rank;
      if (start + MERGED_TEAM <= LENGTH / 2 + 1 || k <= LENGTH / 2)
        store_element(pass, dst, at, k, laid_out(tile, seat, k), laid_out(tile, seat, mirror_of(pass, k)));
    }
  }
}
