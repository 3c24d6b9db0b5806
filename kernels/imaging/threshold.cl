// Replaces each sample by one of two outcomes, as it is above the level or not. A work-item takes a pack at a time.
// An outcome of NaN stands for the sample itself.

__kernel GROUP(ITEMS) void threshold(PICTURE(dst), PICTURE(src), float level, float above, float other) {
  OPEN(dst);
  OPEN(src);
  EACH_PLACE(y, j, dst.length, WIDTH) {
    pack v;
    BY_PLACE(src, j + WIDTH <= src.length, v = load(src, mode, place(src, y, j) % WIDTH == 0, y, j))
    store(dst, y, j, select(other != other ? v : (pack)other, above != above ? v : (pack)above, v > level));
  }
}
