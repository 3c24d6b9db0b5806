// A pass (see pass.cl) of any length that fits local memory, for any GPU and any group size. One program serves every
// length, so small jobs wait for no compiler.
//
// A group copies its signals to local memory, shares out the butterflies of each stage, and copies the spectra back.
// The group size is a multiple of slots, the number of signals that it takes.
//
// CELLS  the elements that local memory holds

__kernel void fft(INPLACE_ARGUMENTS, const int slots, const int in_across, const int out_across) {
  __local Complex tile[CELLS];
  const Pass pass = UNPACK_PASS;
  const int team = get_local_size(0) / slots;
  const long first_signal = (long)get_group_id(0) * slots;
  const int live = min((long)slots, pass.signals - first_signal);

  Seat seat = take_seat(in_across, slots, team);
  if (seat.slot < live) {
    const Place at = locate(&pass, first_signal + seat.slot);
    for (int e = seat.rank; e < length; e += team)
      tile[seat.slot * length + e] =
          load_element(&pass, pass.in.step, src + at.in + e * pass.in.stride, in_table, at.index + e * pass.span);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  int block = length;
  for (ulong rest = radices; rest; rest >>= RADIX_BITS) {
    const int radix = first_radix(rest);
    run_stage(radix, tile, live * length, block / radix, get_local_id(0), get_local_size(0), twiddles, length / block);
    block /= radix;
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  seat = take_seat(out_across, slots, team);
  if (seat.slot < live) {
    const Place at = locate(&pass, first_signal + seat.slot);
    for (int e = seat.rank; e < length; e += team) {
      Complex x = tile[seat.slot * length + order[e]];
      if (pass.out.step == STEP_TWIDDLE) x = times(x, from_pair(split_root(out_table, pass.root_shift, at.index * e)));
      store_element(&pass, pass.out.step, x, dst + at.out + e * pass.out.stride, out_table, at.index + e * pass.span);
    }
  }
}
