// Stores a formula's value at each element. A formula that scatters does its own storing, and dst is not used.
// An element is read before it is written, and by the same work-item, so dst may be an operand. See lines.cl.
//
// EACH      elements for a work-item on a GPU, where a line is no longer than its items can take at once
// RUN       elements that a CPU computes before it stores any, which shows the compiler that it may use vectors
// SCATTERS  option: 1 if the formula scatters

__kernel GROUP(ITEMS) void map(LINES, __global value *dst, LAYOUT(dst) OPERANDS) {
#if ITEMS > 1
  const line l = LINE(FIRST_LINE);
  const int lane = LANE;
  if (lane >= l.length) return;
  value results[EACH];
  REPEAT for (int k = 0; k < EACH; k++) {
    const int i = lane + (k << shift);
    results[k] = evaluate(l.at, i < l.length ? i : lane PASS);  // A branch would make each load wait for the last.
  }
  if (SCATTERS) return;
  dst += PLACE(dst, l.at);
  UNROLL for (int k = 0; k < EACH; k++) {
    const int i = lane + (k << shift);
    if (i < l.length) dst[i * DST_STEP] = results[k];
  }
#else
  ALONE;
  for (long number = 0; number < batch; number++) {
    const line l = LINE(FIRST_LINE + number);
    for (long first = 0; first < l.length; first += RUN) {
      const long count = min(l.length - first, (long)RUN);
      value results[RUN];
      for (long k = 0; k < count; k++) results[k] = evaluate(l.at, first + k PASS);
      if (!SCATTERS)
        for (long k = 0; k < count; k++) dst[PLACE(dst, l.at) + (first + k) * DST_STEP] = results[k];
    }
  }
#endif
}
