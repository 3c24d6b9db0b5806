// The median of a square of samples. A work-item takes a pack at a time.
//
// Samples are compared as integer keys, in which -0 comes before +0, and NaN after +Inf. size is as in slide.cl.

typedef PACK(int) keys;

INLINE keys flip(keys bits) { return bits ^ (bits >> 31 & INT_MAX); }

INLINE keys load_keys(picture src, const int mode, int y, int j) {
  const pack v = load(src, mode, 0, y, j);
  if ((mode == EDGE ? src.type : mode) != F32) return PACK(convert_int)(v);
  return select(flip(PACK(as_int)(v)), (keys)INT_MAX, v != v);
}

INLINE keys middle(keys a, keys b, keys c) { return max(min(a, b), min(max(a, b), c)); }

// With each row in order, the median of nine is that of the greatest low, the middle middle and the least high.
INLINE keys of_nine(picture src, const int mode, int y, int j) {
  keys low = INT_MIN, high = INT_MAX, middles[3];
  UNROLL for (int row = 0; row < 3; row++) {
    keys v[3];
    UNROLL for (int k = 0; k < 3; k++) v[k] = load_keys(src, mode, y + row, j + k * src.channels);
    low = max(low, min(min(v[0], v[1]), v[2]));
    high = min(high, max(max(v[0], v[1]), v[2]));
    middles[row] = middle(v[0], v[1], v[2]);
  }
  return middle(low, middle(middles[0], middles[1], middles[2]), high);
}

// Finds, a bit at a time, the greatest key that has no more than half of the square below it.
INLINE keys of_any(picture src, const int mode, int side, int y, int j) {
  keys found = src.type == F32 ? INT_MIN : 0;
  for (int bit = (8 << src.type) - 1; bit >= 0; bit--) {
    const keys trial = found ^ (int)(1u << bit);
    keys below = 0; // Counts down, as true is -1. Oclgrind subtracts a comparison wrongly.
    for (int row = 0; row < side; row++)
      for (int k = 0; k < side; k++) below += load_keys(src, mode, y + row, j + k * src.channels) < trial;
    found = select(found, trial, below >= -(side * side / 2));
  }
  return found;
}

__kernel GROUP(ITEMS) void median(PICTURE(dst), PICTURE(src), int4 size) {
  OPEN(dst);
  OPEN(src);
  EACH_PLACE(y, j, dst.length, WIDTH) {
    const int side = size.x, top = y - size.w, left = j - size.z * src.channels;
    keys m;
    BY_PLACE(src, within(src, top, side, left, (side - 1) * src.channels),
             m = side == 3 ? of_nine(src, mode, top, left) : of_any(src, mode, side, top, left))
    store(dst, y, j, src.type == F32 ? PACK(as_float)(flip(m)) : PACK(convert_float)(m));
  }
}
