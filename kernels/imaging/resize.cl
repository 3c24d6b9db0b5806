// Resamples both axes in one pass over memory, by tables of weights.
//
// The table of an axis has a column for each output. Its row 0 holds the first input that counts, which never falls
// from one output to the next, and `taps` more rows hold the weights. A weight of 0 leaves its input out.
//
// A work-group makes ROWS rows of `tile` pixels. It sums down the columns that they need into local memory, a pack to a
// work-item, and then along the rows, a pixel to a work-item.

// Sums for `rows` rows from y on. -0 is the start that keeps the sign of a zero.
INLINE void sum_down(picture src, const int mode, const int aligned, const int rows, __global const float *table, int outputs,
                     int taps, int y, int j, __local pack *line) {
  int first[ROWS];
  pack sums[ROWS];
  UNROLL for (int r = 0; r < ROWS; r++) if (r < rows) first[r] = table[min(y + r, outputs - 1)], sums[r] = -0.0f;
  for (int k = 0; k < taps; k++) {
    table += outputs;
    UNROLL for (int r = 0; r < ROWS; r++) if (r < rows) {
      const float weight = table[min(y + r, outputs - 1)];
      const pack v = load(src, mode, aligned, first[r] + k, j);
      sums[r] = mode < F32 || weight != 0 ? weight * v + sums[r] : sums[r];
    }
  }
  UNROLL for (int r = 0; r < ROWS; r++) if (r < rows) line[r * PACKS] = sums[r];
}

INLINE void sum_across(__local const float *from, const int channels, __global const float *weights, int outputs, int taps, float4 *sums) {
  for (int k = 0; k < taps; k++, from += channels) {
    weights += outputs;
    const float weight = *weights;
    if (weight != 0) UNROLL for (int r = 0; r < ROWS; r++) {
      __local const float *v = from + r * LINE;
      sums[r] += weight * (channels == 4 ? *(__local const float4 *)v : (float4)(v[0], channels > 1 ? v[1] : 0, channels > 2 ? v[2] : 0, 0));
    }
  }
}

__kernel GROUP(ITEMS) void resize(PICTURE(dst), PICTURE(src), __global const float *across, int taps_across,
                                  __global const float *down, int taps_down, int tile) {
  OPEN(dst);
  OPEN(src);
  __local pack lines[ROWS * PACKS];
  const uint parts = (dst.width + tile - 1) / tile, group = get_group_id(0);
  const int y = group / parts * ROWS, left = group % parts * tile, right = min(left + tile, dst.width);
  const int start = (int)across[left] * src.channels & -WIDTH, end = ((int)across[right - 1] + taps_across) * src.channels;

  EACH_PACK(i, (end - start + WIDTH - 1) / WIDTH) {
    const int j = start + i * WIDTH;
    if (j + WIDTH > src.length)
      for (int r = 0; r < ROWS; r++) sum_down(src, EDGE, 0, 1, down, dst.height, taps_down, y + r, j, lines + r * PACKS + i);
    else BY_ALIGNMENT(src, sum_down(src, mode, aligned, ROWS, down, dst.height, taps_down, y, j, lines + i))
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int x = left + get_local_id(0); x < right; x += ITEMS) {
    __local const float *from = (__local const float *)lines + ((int)across[x] * src.channels - start);
    float4 sums[ROWS];
    UNROLL for (int r = 0; r < ROWS; r++) sums[r] = -0.0f;
    if (src.channels == 4) sum_across(from, 4, across + x, dst.width, taps_across, sums);
    else if (src.channels == 1) sum_across(from, 1, across + x, dst.width, taps_across, sums);
    else sum_across(from, src.channels & 3, across + x, dst.width, taps_across, sums);
    UNROLL for (int r = 0; r < ROWS; r++) if (y + r < dst.height) write_pixel(dst, y + r, x, sums[r]);
  }
}
