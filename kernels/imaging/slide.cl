// A window of any size with a weight for each place, as window.cl describes. A work-item takes a pack at a time.
//
// layout holds the offset of the weights, and their strides down and across. size holds the window's width and height,
// then left and top.

INLINE pack slide_at(picture src, const int mode, __global const float *weights, long4 layout, int4 size, int y, int j) {
  pack so_far = NOTHING;
  for (int row = 0; row < size.y; row++)
    for (int k = 0; k < size.x; k++)
      so_far = fold(so_far, weights[layout.x + row * layout.y + k * layout.z], load(src, mode, 0, y + row, j + k * src.channels));
  return so_far;
}

__kernel GROUP(ITEMS) void slide(PICTURE(dst), PICTURE(src), __global const float *weights, long4 layout, int4 size) {
  OPEN(dst);
  OPEN(src);
  EACH_PLACE(y, j, dst.length, WIDTH) {
    const int top = y - size.w, left = j - size.z * src.channels;
    pack v;
    BY_PLACE(src, within(src, top, size.y, left, (size.x - 1) * src.channels), v = slide_at(src, mode, weights, layout, size, top, left))
    store(dst, y, j, v);
  }
}
