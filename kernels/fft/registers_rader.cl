// The ends of a pass of registers.cl whose steps are STEP_PERMUTE. Global memory is read and written in order, and the
// permutations happen in local memory. Element 0, the head, goes through no transform: it is the business of the
// work-item that holds bin 0 between the two.

// The elements of a signal that fall to a work-item of a merged team.
#define SHARE ((LENGTH + MERGED_TEAM - 1) / MERGED_TEAM)

// Whether the i-th of them exists.
INLINE bool is_within(Seat seat, int i) { return (i + 1) * MERGED_TEAM <= LENGTH || i * MERGED_TEAM + seat.rank < LENGTH; }

// Its number among the elements after the head. One that does not exist gets the last, so that loads need no branch.
INLINE int share_of(Seat seat, int i) { return is_within(seat, i) ? i * MERGED_TEAM + seat.rank : LENGTH - 1; }

// Its place in the order of an end's table.
INLINE int place_of(const End *end, Seat seat, int i) { return ((__global const int *)end->table)[share_of(seat, i)]; }

// A spare slot loads the last signal again, which is this group's too.
INLINE Place locate_loaded(const Pass *pass, Seat seat) {
  return locate(pass, is_spare(pass, seat) ? pass->signals - 1 : signal_of(seat));
}

// Lays the group's signals out in the order that the first transform takes. Here and below a work-item asks for all
// that it needs before it stores any, so that it waits for memory once.
INLINE void load_permuted(const Pass *pass, __global const real2 *src, __local Cell *tile) {
  UNROLL for (int turn = 0; turn < MERGED; turn++) {
    const Seat seat = take_merged_seat(IN_FORM, turn);
    const Place at = locate_loaded(pass, seat);
    Complex x[SHARE];
    int places[SHARE];
    UNROLL for (int i = 0; i < SHARE; i++) x[i] = load_any(pass, src, at, 1 + share_of(seat, i));
    UNROLL for (int i = 0; i < SHARE; i++) places[i] = place_of(&pass->in, seat, i);
    UNROLL for (int i = 0; i < SHARE; i++)
      if (is_within(seat, i)) put_cell(tile + (seat.slot * ORDERED_PITCH + places[i]), x[i], 0);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// Stores a second transform that has been laid out in order.
INLINE void store_permuted(const Pass *pass, __global real2 *dst, __local const Cell *tile) {
  int places[SHARE];
  UNROLL for (int i = 0; i < SHARE; i++) places[i] = place_of(&pass->out, take_merged_seat(OUT_FORM, 0), i);
  UNROLL for (int turn = 0; turn < MERGED; turn++) {
    const Seat seat = take_merged_seat(OUT_FORM, turn);
    if (is_spare(pass, seat)) return;
    const Place at = locate(pass, signal_of(seat));
    UNROLL for (int i = 0; i < SHARE; i++) {
      const Complex z = conjugate(laid_out(tile, seat, places[i]));
      if (is_within(seat, i)) store_any(pass, dst, at, 1 + share_of(seat, i), z, z);
    }
  }
}

INLINE bool has_head(const Pass *pass, Seat seat) { return PERMUTED && seat.rank == 0 && !is_spare(pass, seat); }

// Zero for every work-item but the one that has the head.
INLINE Complex load_head(const Pass *pass, Seat seat, __global const real2 *src) {
  return has_head(pass, seat) ? load_any(pass, src, locate(pass, signal_of(seat)), 0) : zero();
}

// Bin 0 of the result is the sum of the signal.
INLINE void store_head(const Pass *pass, Seat seat, __global real2 *dst, Complex sum) {
  if (has_head(pass, seat)) store_any(pass, dst, locate(pass, signal_of(seat)), 0, sum, sum);
}
