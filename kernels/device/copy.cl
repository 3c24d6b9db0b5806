// Copies one strided view to another, and flips the bits of `mask` on the way, which conjugates.
//
// A work-group moves one tile of axes 0 and 1 at one index of the other axes. The host puts the
// destination's fastest axis first and the source's next, so a transposing tile stays in cache.
//
// ITEMS  work-items in a group, a power of two
// TILE   elements in a tile, a power of two; the host picks the tile's width

#define COPY(name, type, flip)                                                                       \
  __kernel GROUP(ITEMS) void name(__global type *dst, long dst_offset, long8 dst_strides,            \
                                  __global const type *src, long src_offset, long8 src_strides,      \
                                  long8 extents, int rank, int width, ulong mask) {                  \
    long shape[8], to[8], from[8];                                                                   \
    vstore8(extents, 0, shape);                                                                      \
    vstore8(dst_strides, 0, to);                                                                     \
    vstore8(src_strides, 0, from);                                                                   \
    const int height = TILE / width, across = min(width, ITEMS);                                     \
    const long columns = (shape[0] + width - 1) / width, rows = (shape[1] + height - 1) / height;    \
    long tile = get_group_id(0);                                                                     \
    const long x0 = tile % columns * width, y0 = tile / columns % rows * height;                     \
    tile /= columns * rows;                                                                          \
    dst += dst_offset + x0 * to[0] + y0 * to[1];                                                     \
    src += src_offset + x0 * from[0] + y0 * from[1];                                                 \
    UNROLL for (int axis = 2; axis < 8; axis++) if (axis < rank) {                                   \
      const long i = tile % shape[axis];                                                             \
      tile /= shape[axis];                                                                           \
      dst += i * to[axis];                                                                           \
      src += i * from[axis];                                                                         \
    }                                                                                                \
    const int w = min((long)width, shape[0] - x0), h = min((long)height, shape[1] - y0);             \
    const int item = get_local_id(0);                                                                \
    for (int y = item / across; y < h; y += ITEMS / across)                                          \
      for (int x = item % across; x < w; x += across)                                                \
        dst[x * to[0] + y * to[1]] = src[x * from[0] + y * from[1]] ^ flip;                          \
  }

COPY(copy1, uchar, 0)
COPY(copy2, ushort, 0)
COPY(copy4, uint, 0)
COPY(copy8, ulong, mask)
COPY(copy16, ulong2, (ulong2)(0, mask))
