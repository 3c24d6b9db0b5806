// Stores in order the elements at which a formula is 1, and passes over those at which it is 0. The lines are in
// row-major order, and `ends` counts the elements kept up to the end of each. See lines.cl.
//
// The formula also defines the type `element`, and offer(at, i, &element PASS), which is `evaluate` and gives the element.
// Its `value` has 64 bits, so that on a GPU one scan serves several counts.
//
// RUN  elements that a CPU looks at before it stores any

#define FIELD (ITEMS < 512 ? 9 : 15)  // The bits of one count.
#define DEPTH (63 / FIELD)
#define COUNT(counts, k) ((int)(counts >> (k) * FIELD) & ((1 << FIELD) - 1))

__kernel GROUP(ITEMS) void pack(LINES, __global element *dst, __global const value *ends, LAYOUT(ends) OPERANDS) {
#if ITEMS > 1
  __local value sums[2 * ITEMS];
  const line l = LINE(FIRST_LINE);
  const long index = PLACE(ends, l.slice);
  const int end = ends[index];
  int place = index > 0 ? ends[index - 1] : 0;
  for (int first = 0; first < span; first += DEPTH << shift) {
    element held[DEPTH];
    value own = 0, all;
    REPEAT for (int k = 0; k < DEPTH; k++) {
      const int i = first + LANE + (k << shift);
      own |= (offer(l.at, i < l.length ? i : 0, held + k PASS) & (i < l.length)) << k * FIELD;
    }
    const value before = preceding(own, 0, shift, sums, &all);
    UNROLL for (int k = 0; k < DEPTH; k++) {
      if (COUNT(own, k) && COUNT(before, k) < end - place) dst[place + COUNT(before, k)] = held[k];
      place += min(COUNT(all, k), end - place);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#else
  ALONE;
  for (long number = 0; number < batch; number++) {
    const line l = LINE(FIRST_LINE + number);
    const long index = PLACE(ends, l.slice), end = ends[index];
    for (long first = 0, place = index > 0 ? ends[index - 1] : 0; first < l.length && place < end; first += RUN) {
      element held[RUN];
      long count = 0;
      for (long i = first; i < min(first + RUN, (long)l.length); i++) count += offer(l.at, i, held + count PASS);
      count = min(count, end - place);
      for (long k = 0; k < count; k++) dst[place + k] = held[k];
      place += count;
    }
  }
#endif
}
