// What the GPU kernels share: how a group's work-items divide its signals, and how one of them moves an element.

// A work-item is number rank in the team that serves signal number slot of its group.
typedef struct {
  int slot, rank;
} Seat;

// Neighbouring work-items should touch neighbouring addresses. They sit along a signal, or across the signals when
// those are closer together than a signal's elements.
INLINE Seat take_seat(bool across, uint slots, uint team) {
  const uint id = get_local_id(0);
  Seat seat;
  seat.slot = across ? id % slots : id / team;
  seat.rank = across ? id / slots : id % team;
  return seat;
}

INLINE Complex load_element(const Pass *pass, int step, __global const real2 *from,
                                  __global const real2 *table, long position) {
  if (step == STEP_WEIGH && position >= pass->in.limit) return zero();
  const Complex x = signed_by(from_pair(*from), pass->in.sign);
  return step == STEP_WEIGH ? weigh_in(x, from_pair(table[position])) : x;
}

// STEP_TWIDDLE is left to the caller, who may know a cheaper way to the root than looking it up.
INLINE void store_element(const Pass *pass, int step, Complex x, __global real2 *to,
                                __global const real2 *table, long position) {
  if (step == STEP_WEIGH) {
    if (position >= pass->out.limit) return;
    x = weigh_out(x, from_pair(table[position]));
  }
  x = signed_by(x, pass->out.sign);
  *to = (real2)(x.re, x.im);
}
