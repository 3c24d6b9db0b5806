// One stage of a transform in local memory with run-time sizes; the text is repeated for each RADIX.
//
// The stage decimates in frequency, in place: the total elements at x are blocks of RADIX·gap, each of which becomes
// RADIX shorter blocks. After the last stage the spectrum is in digit-reversed order. `roots` holds the RADIX-1
// twiddles of each of a block's butterflies in turn.

INLINE void JOIN(step, RADIX)(bool twiddled, __local Complex *at, Gap gap, __global const real2 *roots) {
  Complex y[RADIX];
  UNROLL for (int r = 0; r < RADIX; r++) y[r] = at[r * gap];
  JOIN(butterfly, RADIX)(y);
  UNROLL for (int r = 0; r < RADIX; r++) at[r * gap] = twiddled && r > 0 ? times(y[r], from_pair(roots[r - 1])) : y[r];
}

#if LANES == 1
// The caller takes butterflies first, first+every, …
INLINE void JOIN(stage, RADIX)(__local Complex *x, int total, int gap, __global const real2 *roots, Turns *turns) {
  const int block = RADIX * gap, skip_blocks = turns->every / gap * block, skip = turns->every % gap;
  for (int start = turns->first / gap * block, j = turns->first % gap; start < total;) {
    JOIN(step, RADIX)(gap > 1, x + start + j, gap, roots + j * (RADIX - 1));
    start += skip_blocks;
    j += skip;
    if (j >= gap) {
      j -= gap;
      start += block;
    }
  }
}
#else
// The last stage has a loop of its own, which keeps both within a CPU's registers.
INLINE void JOIN(stage, RADIX)(__local Complex *x, int total, int gap, __global const real2 *roots, Turns *turns) {
  __local Complex *const end = x + total;
  for (; gap == 1 && x < end; x += RADIX) {
    fetch_ahead(turns, RADIX);
    JOIN(step, RADIX)(false, x, 1, roots);
  }
  for (; x < end; x += RADIX * gap)
    for (long j = 0; j < gap; j++) {
      fetch_ahead(turns, RADIX);
      JOIN(step, RADIX)(true, x + j, gap, roots + j * (RADIX - 1));
    }
}
#endif
