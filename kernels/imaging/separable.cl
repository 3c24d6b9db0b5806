// A window whose weights are a column times a row, as window.cl describes, in one pass over memory.
//
// A work-group makes ROWS rows of `tile` samples. It folds down the columns into local memory, for the tile and the
// margins that the window needs, and then along the rows. Going down, a work-item loads each row once for all ROWS.
//
// layout holds the offset and stride of the weights across, then down. size is as in slide.cl.
//
// AHEAD  rows that are loaded together, so that a GPU waits for memory once for them all

INLINE void fold_down(picture src, const int mode, const int aligned, __global const float *weights, long stride, int taps,
                      int y, int j, __local pack *line) {
  pack sums[ROWS], rows[ROWS - 1 + AHEAD];
  UNROLL for (int r = 0; r < ROWS; r++) sums[r] = NOTHING;
  UNROLL for (int r = 0; r < ROWS - 1; r++) rows[r] = load(src, mode, aligned, y + r, j);
  for (int k = 0; k < taps; k += AHEAD) {
    UNROLL for (int a = 0; a < AHEAD; a++) rows[ROWS - 1 + a] = load(src, mode, aligned, y + ROWS - 1 + min(k + a, taps - 1), j);
    UNROLL for (int a = 0; a < AHEAD; a++) {
      const float weight = weights[min(k + a, taps - 1) * stride];
      UNROLL for (int r = 0; r < ROWS; r++) sums[r] = k + a < taps ? fold(sums[r], weight, rows[r + a]) : sums[r];
    }
    UNROLL for (int r = 0; r < ROWS - 1; r++) rows[r] = rows[r + AHEAD];
  }
  UNROLL for (int r = 0; r < ROWS; r++) line[r * PACKS] = sums[r];
}

// The same at an edge. It keeps its sums in local memory, or its registers would limit the whole kernel.
INLINE void fold_down_edge(picture src, __global const float *weights, long stride, int taps, int y, int j, __local pack *line) {
  for (int r = 0; r < ROWS; r++) line[r * PACKS] = NOTHING;
  for (int k = 0; k < taps + ROWS - 1; k++) {
    const pack v = load(src, EDGE, 0, y + k, j);
    for (int r = max(k - taps + 1, 0); r <= min(k, ROWS - 1); r++) line[r * PACKS] = fold(line[r * PACKS], weights[(k - r) * stride], v);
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
  if (shift & 2) { // Oclgrind runs a switch on two bits wrongly.
    if (shift & 1) FOLD_ROWS((pack)(v[0].w, v[1].xyz))
    else FOLD_ROWS((pack)(v[0].zw, v[1].xy))
  } else {
    if (shift & 1) FOLD_ROWS((pack)(v[0].yzw, v[1].x))
    else FOLD_ROWS(v[0])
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

  EACH_PACK(i, packs + margin) {
    const int top = y - size.w, j = start - before - skip + i * WIDTH;
    if (!within(src, top, size.y + ROWS - 1, j, 0)) fold_down_edge(src, down + layout.z, layout.w, size.y, top, j, lines + i);
    else BY_ALIGNMENT(src, fold_down(src, mode, aligned, down + layout.z, layout.w, size.y, top, j, lines + i))
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  EACH_PACK(i, packs) {
    pack sums[ROWS];
    UNROLL for (int r = 0; r < ROWS; r++) sums[r] = NOTHING;
    for (int k = 0; k < size.x; k++) fold_across(lines + i, skip + k * src.channels, across[layout.x + k * layout.y], sums);
    UNROLL for (int r = 0; r < ROWS; r++) if (y + r < dst.height) store(dst, y + r, start + i * WIDTH, sums[r]);
  }
}
