// Stores the running totals of each line of a formula. If axis 0 has several slices, `carries` holds the total of all
// that comes before each. An element is read before it is written, so dst may be an operand. See lines.cl.
//
// On a GPU a line passes through local memory a tile at a time, so that neighbouring items load and store
// neighbouring elements, while each sums a run of its own.
//
// RUN  on a GPU the length of that run, which is odd to keep items on different banks; on a CPU as in fold.cl

#define STRIDE 8  // Elements that a CPU sums apart from the rest, so that few additions wait for each other.

__kernel GROUP(ITEMS) void scan(LINES, __global value *dst, LAYOUT(dst), value identity,
                                __global const value *carries, LAYOUT(carries), int exclusive OPERANDS) {
#if ITEMS > 1
  __local value tile[ITEMS * RUN], sums[2 * ITEMS];
  const line l = LINE(FIRST_LINE);
  const int item = get_local_id(0), lane = LANE, spread = (item - lane) * RUN + lane;
  value carry = carries ? carries[PLACE(carries, l.slice)] : identity;
  dst += PLACE(dst, l.at);
  for (int first = 0; first < span; first += RUN << shift) {
    value run[RUN], all;
    UNROLL for (int k = 0; k < RUN; k++) run[k] = identity;
    // Past the end an item loads its first element again, which no other item stores, and which reaches no stored total.
    const int own = first + lane;
    if (own < l.length) {
      REPEAT for (int k = 0; k < RUN; k++) {
        const int i = own + (k << shift);
        run[k] = evaluate(l.at, i < l.length ? i : own PASS);
      }
    }
    UNROLL for (int k = 0; k < RUN; k++) tile[spread + (k << shift)] = run[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    value total = identity;
    UNROLL for (int k = 0; k < RUN; k++) {
      const value next = combine(total, tile[item * RUN + k]);
      run[k] = exclusive ? total : next;
      total = next;
    }
    const value before = combine(carry, preceding(total, identity, shift, sums, &all));
    carry = combine(carry, all);
    UNROLL for (int k = 0; k < RUN; k++) tile[item * RUN + k] = combine(before, run[k]);
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int k = 0; k < RUN; k++) {
      const int i = own + (k << shift);
      if (i < l.length) dst[i * DST_STEP] = tile[spread + (k << shift)];
    }
  }
#else
  ALONE;
  for (long number = 0; number < batch; number++) {
    line l = LINE(FIRST_LINE + number);
#if ACROSS
    value before[RUN], totals[RUN];
    for (long k = 0; k < l.width; k++) {
      before[k] = carries ? carries[PLACE(carries, l.slice) + k * carries_strides.s1] : identity;
      totals[k] = identity;
    }
    for (int i = 0; i < l.length; i++, l.at.s0++) {
      // No step touches the elements of another, even in place, which the compiler cannot see.
      _Pragma("clang loop vectorize(assume_safety)") for (long k = 0; k < l.width; k++) {
        const value next = combine(totals[k], evaluate(l.at, k PASS));
        dst[PLACE(dst, l.at) + k * DST_STEP] = combine(before[k], exclusive ? totals[k] : next);
        totals[k] = next;
      }
    }
#else
    const value before = carries ? carries[PLACE(carries, l.slice)] : identity;
    value total = identity;
    long i = 0;
    for (; i + STRIDE <= l.length; i += STRIDE) {
      const value base = combine(before, total);
      value run[STRIDE + 1] = {identity};
      REPEAT for (int k = 0; k < STRIDE; k++) run[k + 1] = combine(run[k], evaluate(l.at, i + k PASS));
      UNROLL for (int k = 0; k < STRIDE; k++) dst[PLACE(dst, l.at) + (i + k) * DST_STEP] = combine(base, exclusive ? run[k] : run[k + 1]);
      total = combine(total, run[STRIDE]);
    }
    for (; i < l.length; i++) {
      const value next = combine(total, evaluate(l.at, i PASS));
      dst[PLACE(dst, l.at) + i * DST_STEP] = combine(before, exclusive ? total : next);
      total = next;
    }
#endif
  }
#endif
}
