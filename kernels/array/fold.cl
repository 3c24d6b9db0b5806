// Reduces each line of a formula to one element of dst, whose axis 0 counts slices. The order is fixed. See lines.cl.
//
// EACH  elements that a work-item loads at a time on a GPU, and running totals along a line on a CPU: a power of two
// RUN   neighbouring lines that a CPU takes at once, if ACROSS

__kernel GROUP(ITEMS) void fold(LINES, __global value *dst, LAYOUT(dst), value identity OPERANDS) {
#if ITEMS > 1
  __local value sums[2 * ITEMS];
  const line l = LINE(FIRST_LINE);
  value total = identity;
  for (int first = LANE; first < l.length; first += EACH << shift) {
    value terms[EACH];
    REPEAT for (int k = 0; k < EACH; k++) {
      const int i = first + (k << shift);
      terms[k] = evaluate(l.at, min(i, l.length - 1) PASS);  // A branch would make each load wait for the last.
    }
    UNROLL for (int k = 1; k < EACH; k++) terms[k] = first + (k << shift) < l.length ? terms[k] : identity;
    UNROLL for (int step = EACH / 2; step > 0; step /= 2)
      UNROLL for (int k = 0; k < step; k++) terms[k] = combine(terms[k], terms[k + step]);
    total = combine(total, terms[0]);
  }
  preceding(total, identity, shift, sums, &total);
  if (LANE == 0 && l.length > 0) dst[PLACE(dst, l.slice)] = total;
#else
  ALONE;
  for (long number = 0; number < batch; number++) {
    line l = LINE(FIRST_LINE + number);
    if (l.length == 0) return;
    value totals[ACROSS ? RUN : EACH];
    long width = ACROSS ? l.width : min(l.length, EACH);
    for (long k = 0; k < width; k++) totals[k] = identity;
#if ACROSS
    for (int i = 0; i < l.length; i++, l.at.s0++)
      for (long k = 0; k < width; k++) totals[k] = combine(totals[k], evaluate(l.at, k PASS));
    for (long k = 0; k < width; k++) dst[PLACE(dst, l.slice) + k * dst_strides.s1] = totals[k];
#else
    for (long first = 0; first < l.length; first += EACH) {
      const long count = min(l.length - first, (long)EACH);
      for (long k = 0; k < count; k++) totals[k] = combine(totals[k], evaluate(l.at, first + k PASS));
    }
    for (; width > 1; width -= width / 2)
      for (long k = 0; k < width / 2; k++) totals[k] = combine(totals[k], totals[k + width - width / 2]);
    dst[PLACE(dst, l.slice)] = totals[0];
#endif
  }
#endif
}
