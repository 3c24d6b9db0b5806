// Reduces each line of a formula to one element of dst, whose axis 0 counts slices. The order is fixed. See lines.cl.
//
// EACH  elements that a work-item loads at a time on a GPU, and running totals along a line on a CPU: a power of two
// RUN   neighbouring lines that a CPU takes at once, if ACROSS

__kernel GROUP(ITEMS) void fold(LINES, __global value *dst, LAYOUT(dst), value identity OPERANDS) {
#if ITEMS > 1
  __local value sums[2 * ITEMS];
  const line l = LINE(FIRST_LINE);
  value total = identity;
  int first = LANE;
  for (; first + (EACH - 1 << shift) < l.length; first += EACH << shift) {
    value tree[2 * EACH];  // With a loop for each level, NVIDIA's compiler would keep it in memory.
    REPEAT for (int k = 0; k < EACH; k++) tree[EACH + k] = evaluate(l.at, first + (k << shift) PASS);
    UNROLL for (int k = EACH - 1; k > 0; k--) tree[k] = combine(tree[2 * k], tree[2 * k + 1]);
    total = combine(total, tree[1]);
  }
  value rest = identity;
  REPEAT_FEW for (; first < l.length; first += 1 << shift) rest = combine(rest, evaluate(l.at, first PASS));
  total = combine(total, rest);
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
