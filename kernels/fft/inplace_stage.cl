// One stage of a transform in local memory with run-time sizes; the text is repeated for each RADIX.
//
// The stage decimates in frequency, in place: the total elements at x are blocks of RADIX·gap, each of which becomes
// RADIX shorter blocks. After the last stage the spectrum is in digit-reversed order. The caller takes butterflies
// first, first+every, …, and root_step·k is the place in roots of the k-th root of the block's length.

INLINE void JOIN(stage, RADIX)(__local Complex *x, int total, int gap, int first, int every,
                                     __global const real2 *roots, int root_step) {
  const int block = RADIX * gap, skip_blocks = every / gap * block, skip = every % gap;
  for (int start = first / gap * block, j = first % gap; start < total;) {
    __local Complex *at = x + start + j;
    Complex y[RADIX];
    UNROLL for (int r = 0; r < RADIX; r++) y[r] = at[r * gap];
    JOIN(butterfly, RADIX)(y);
    if (gap > 1) {
      UNROLL for (int r = 1; r < RADIX; r++) y[r] = times(y[r], from_pair(roots[r * j * root_step]));
    }
    UNROLL for (int r = 0; r < RADIX; r++) at[r * gap] = y[r];

    start += skip_blocks;
    j += skip;
    if (j >= gap) {
      j -= gap;
      start += block;
    }
  }
}
