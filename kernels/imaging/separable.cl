// A window whose weights are a column times a row, as window.cl describes, in one pass over memory.
//
// A work-group makes ROWS rows of `tile` samples. It folds down the columns into local memory, for the tile and the
// margins that the window needs, and then along the rows. Going down, a work-item loads each row once for all ROWS.
//
// ROWS  rows in a tile
// LINE  samples in a row of local memory, a multiple of WIDTH
//
// layout holds the offset and stride of the weights across, then down. size is as in slide.cl.

#define PACKS (LINE / WIDTH)

INLINE void fold_down(picture src, const int mode, __global const float *weights, long stride, int taps, int y, int j, pack *sums) {
  pack rows[ROWS];
  UNROLL for (int r = 1; r < ROWS; r++) rows[r] = load(src, mode, 1, y + r - 1, j);
#if ITEMS > 1
#pragma unroll 2
#endif
  for (int k = 0; k < taps; k++) {
    UNROLL for (int r = 1; r < ROWS; r++) rows[r - 1] = rows[r];
    rows[ROWS - 1] = load(src, mode, 1, y + k + ROWS - 1, j);
    const float weight = weights[k * stride];
    UNROLL for (int r = 0; r < ROWS; r++) sums[r] = fold(sums[r], weight, rows[r]);
  }
}

#define FOLD_ROWS(value)                            \
  UNROLL for (int r = 0; r < ROWS; r++) {           \
    __local const pack *v = from + r * PACKS;       \
    sums[r] = fold(sums[r], weight, value);         \
  }

// Folds in the packs that start `shift` samples after from. On a GPU, loads of single samples would share banks.
INLINE void fold_across(__local const pack *from, int shift, float weight, pack *sums) {
#if ITEMS == 1
  FOLD_ROWS(PACK(vload)(0, (__local const float *)v + shift))
#else
  from += shift >> 2;
  switch (shift & 3) {
  case 0: FOLD_ROWS(v[0]) break;
  case 1: FOLD_ROWS((pack)(v[0].yzw, v[1].x)) break;
  case 2: FOLD_ROWS((pack)(v[0].zw, v[1].xy)) break;
  default: FOLD_ROWS((pack)(v[0].w, v[1].xyz))
  }
#endif
}

__kernel GROUP(ITEMS) void separable(PICTURE(dst), PICTURE(src), __global const float *across, __global const float *down,
                                     long4 layout, int4 size, int tile) {
  OPEN(dst);
  OPEN(src);
  __local pack lines[ROWS * PACKS];
  const uint parts = (dst.length + tile - 1) / tile, group = get_group_id(0);
  const int y = group / parts * ROWS, start = group % parts * tile, count = min(tile, dst.length - start);
  const int before = size.z * src.channels, skip = -before & (WIDTH - 1); // The lines start at a whole pack.
  const int packs = (count + WIDTH - 1) / WIDTH, margin = (skip + (size.x - 1) * src.channels + WIDTH - 1) / WIDTH;
  pack sums[ROWS];

  for (int i = get_local_id(0); i < packs + margin; i += ITEMS) {
    const int top = y - size.w, j = start - before - skip + i * WIDTH;
    UNROLL for (int r = 0; r < ROWS; r++) sums[r] = NOTHING;
    BY_TYPE(src, has_aligned_rows(src) && within(src, top, size.y + ROWS - 1, j, 0),
            fold_down(src, mode, down + layout.z, layout.w, size.y, top, j, sums))
    UNROLL for (int r = 0; r < ROWS; r++) lines[r * PACKS + i] = sums[r];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int i = get_local_id(0); i < packs; i += ITEMS) {
    UNROLL for (int r = 0; r < ROWS; r++) sums[r] = NOTHING;
    for (int k = 0; k < size.x; k++) fold_across(lines + i, skip + k * src.channels, across[layout.x + k * layout.y], sums);
    UNROLL for (int r = 0; r < ROWS; r++) if (y + r < dst.height) store(dst, y + r, start + i * WIDTH, sums[r]);
  }
}
