// A pass (see pass.cl) of any length that fits local memory, for any GPU and any group size. One program serves every
// length and step, so small jobs wait for no compiler.
//
// A group copies its signals to local memory, shares out the butterflies of each stage, and copies the spectra back.
// The group size is a multiple of slots, the number of signals that it takes. A filtered pass needs twice the memory.
//
// CELLS  the elements that local memory holds

__kernel void fft(INPLACE_ARGUMENTS, const long wide_slots, const long in_across, const long out_across) {
  __local Complex tile[CELLS];
  const Pass pass = UNPACK_PASS;
  const int length = pass.length, slots = wide_slots, team = get_local_size(0) / slots;
  const long first_signal = (long)get_group_id(0) * slots;
  const int live = min((long)slots, pass.signals - first_signal);

  Seat seat = take_seat(in_across, slots, team);
  if (seat.slot < live) {
    const Place at = locate(&pass, first_signal + seat.slot);
    for (int e = seat.rank; e < length; e += team) tile[seat.slot * length + e] = load_any(&pass, src, at, e);
  }

  seat = take_seat(out_across, slots, team);
  const Place at = locate(&pass, first_signal + min(seat.slot, live - 1));
  const int last = pass.filter.step == STEP_WEIGH;
  for (int round = 0; round <= last; round++) {
    if (round > 0 && seat.slot < live) {
      const Filter filter = open_filter(&pass, at);
      for (int k = seat.rank; 2 * k <= length; k += team) {
        const int own = seat.slot * length, next = own + slots * length, other = mirror_of(&pass, k);
        const Twins twins = filter_twins(&pass, &filter, k, tile[own + order[k]], tile[own + order[other]]);
        tile[next + other] = twins.mirror;
        tile[next + k] = twins.own;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    Turns turns = {get_local_id(0), get_local_size(0)};
    int block = length;
    for (ulong rest = radices; rest; rest >>= RADIX_BITS) {
      const int radix = first_radix(rest);
      run_stage(radix, tile + round * slots * length, live * length, block / radix, twiddles + length - block, &turns);
      block /= radix;
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }

  if (seat.slot < live) {
    const int own = (last * slots + seat.slot) * length;
    for (int e = seat.rank; e < stored_count(&pass); e += team) {
      Complex x = tile[own + order[e]];
      if (pass.out.step == STEP_TWIDDLE) x = times(x, from_pair(split_root(out_table, pass.root_shift, at.index * e)));
      store_any(&pass, dst, at, e, x, stores_half(&pass) ? tile[own + order[mirror_of(&pass, e)]] : x);
    }
  }
}
