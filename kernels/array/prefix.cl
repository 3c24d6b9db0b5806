// A scan over the work-items of a group, for any `value` and `combine`.

// Combines the values of each 2^shift items. It returns the total of those before the caller, and sets *all to the
// total of them all. `sums` holds 2·ITEMS values, and needs a barrier before its next use.
INLINE value preceding(value own, value identity, int shift, __local value *sums, value *all) {
  const int item = get_local_id(0), last = (1 << shift) - 1, lane = item & last;
  int side = 0;
  sums[item] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int step = 1; step <= last; step *= 2) {
    if (lane >= step) own = combine(sums[side + item - step], own);
    side ^= ITEMS;
    sums[side + item] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  *all = sums[side + (item | last)];
  return lane > 0 ? sums[side + item - 1] : identity;
}
