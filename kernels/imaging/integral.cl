// An integral image in one pass over memory, by one work-item. On a CPU that beats the several passes of parallel scans.
//
// BITS  of dst's totals if they are integers, and else 0

#if BITS == 64
#define TOTAL ulong
#elif BITS == 32
#define TOTAL uint
#else
#define TOTAL REAL
#endif
typedef TOTAL total;
typedef JOIN(TOTAL, 8) total8;
typedef total8 loose_total8 __attribute__((aligned(4)));

// Makes the row of totals that follows row y of src.
INLINE void integrate(picture src, const int mode, const int channels, int y, __global const total *above, __global total *row) {
  total sums[4] = {0};
  UNROLL for (int c = 0; c < 4; c++) if (c < channels) row[c] = 0;
  const long at = place(src, y, 0);
  long j = 0;
  if (channels == 1 && mode == U8) {
    for (; j + 8 <= src.length; j += 8) { // Sums eight samples in three steps.
      total8 v = JOIN(convert_, JOIN(TOTAL, 8))(vload8(0, SAMPLES(uchar, src, at + j)));
      v += (total8)(0, v.s012, 0, v.s456);
      v += (total8)(0, 0, v.s01, 0, 0, v.s45);
      v += (total8)(0, 0, 0, 0, v.s3333);
      *(__global loose_total8 *)(row + j + 1) = *(__global const loose_total8 *)(above + j + 1) + (v + sums[0]);
      sums[0] += v.s7;
    }
  }
  for (; j < src.length; j += channels)
    UNROLL for (int c = 0; c < 4; c++) if (c < channels) {
      sums[c] += mode == U8 ? (total)*SAMPLES(uchar, src, at + j + c)
                 : mode == U16 ? (total)*SAMPLES(ushort, src, at + j + c)
                               : (total)*SAMPLES(float, src, at + j + c);
      row[j + channels + c] = above[j + channels + c] + sums[c];
    }
}

__kernel GROUP(ITEMS) void integral(PICTURE(dst), PICTURE(src)) {
  OPEN(dst);
  OPEN(src);
  if (get_local_id(0) > 0) return;
  __global total *row = SAMPLES(total, dst, dst.offset);
  for (int j = 0; j < dst.length; j++) row[j] = 0;
  for (int y = 0; y < src.height; y++, row += dst.pitch)
    BY_TYPE(src, if (src.channels == 1) integrate(src, mode, 1, y, row, row + dst.pitch);
                 else integrate(src, mode, src.channels, y, row, row + dst.pitch))
}
