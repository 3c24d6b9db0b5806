// Adds to counts[v] the number of elements at which a formula has the value v, for v from 0 to bins-1. See lines.cl.
//
// BINS  the first bins, which a group counts in local memory and adds to the others' counts at its end

__kernel GROUP(ITEMS) void tally(LINES, __global uint *counts, long bins OPERANDS) {
  __local uint own[BINS];
#if ITEMS == 1
  ALONE;
#endif
  const int item = get_local_id(0), near = min(bins, (long)BINS);
  for (int bin = item; bin < near; bin += ITEMS) own[bin] = 0;
  if (ITEMS > 1) barrier(CLK_LOCAL_MEM_FENCE);
  for (long number = 0; number < batch; number += ITEMS >> shift) {
    const line l = LINE(FIRST_LINE + number);
    for (int i = LANE; i < l.length; i += 1 << shift) {
      const ulong bin = evaluate(l.at, i PASS);
      if (bin >= bins) continue;
      if (bin >= BINS) atomic_inc(counts + bin);
      else if (ITEMS > 1) atomic_inc(own + bin);
      else own[bin]++;
    }
  }
  if (ITEMS > 1) barrier(CLK_LOCAL_MEM_FENCE);
  for (int bin = item; bin < near; bin += ITEMS)
    if (own[bin] > 0) atomic_add(counts + bin, own[bin]);
}
