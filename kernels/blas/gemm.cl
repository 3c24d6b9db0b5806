// What the GEMM variants share: their arguments, how a work-group finds its tile, and the last step.

// A matrix is a pointer and a long4 of (offset, row stride, column stride, batch stride).
// The kernel writes C for each slice of `depth` along k, as consecutive matrices of C's batch.
// Bit 0 of `conjugate` conjugates A, and bit 1 B.
#define GEMM_ARGS                                                                                \
  __global const scalar *restrict a, long4 a_layout, __global const scalar *restrict b,          \
      long4 b_layout, __global scalar *c, long4 c_layout, long4 size /* m, n, k, depth */,       \
      int slices, int conjugate, scalar alpha, scalar beta

typedef struct {
  long row, column;  // Of the tile's first element.
  uint matrix;       // Its index in C's batch.
} place;

// Consecutive tiles walk down bands of 8 tile rows, so that those running together share operands in cache.
INLINE place place_of(uint tile, long m, long n, int height, int width) {
  const uint rows = (m + height - 1) / height, columns = (n + width - 1) / width;
  const uint matrix = tile / (rows * columns), within = tile % (rows * columns);
  const uint top = within / columns / 8 * 8, band = min(rows - top, 8u), step = within - top * columns;
  return (place){(long)(top + step % band) * height, (long)(step / band) * width, matrix};
}

// Moves a, b and c to a tile, and declares its `rows`, `columns` and `depth`.
#define ENTER_TILE(at, height, width)                                                            \
  const long first = at.matrix % slices * size.w, batch = at.matrix / slices;                    \
  const long depth = min(size.w, size.z - first);                                                \
  const int rows = min(size.x - at.row, (long)height), columns = min(size.y - at.column, (long)width); \
  a += a_layout.x + at.row * a_layout.y + first * a_layout.z + batch * a_layout.w;               \
  b += b_layout.x + first * b_layout.y + at.column * b_layout.z + batch * b_layout.w;            \
  c += c_layout.x + at.row * c_layout.y + at.column * c_layout.z + at.matrix * c_layout.w

// Defines name(s, x, sum) = s·x + sum, for x a scalar or a vector of them.
// A real s leaves the parts separate, so that an Inf in one does not put a NaN in the other.
#if COMPLEX
#define SCALE_ADD(name, type)                     \
  INLINE type name(scalar s, type x, type sum) {  \
    sum = s.x * x + sum;                          \
    if (s.y == 0) return sum;                     \
    type turned;                                  \
    turned.even = -x.odd;                         \
    turned.odd = x.even;                          \
    return s.y * turned + sum;                    \
  }
#else
#define SCALE_ADD(name, type) \
  INLINE type name(scalar s, type x, type sum) { return s * x + sum; }
#endif
SCALE_ADD(scale_add, scalar)

// c = alpha·sum + beta·c. With beta zero, c is not read.
INLINE void finish(__global scalar *c, scalar sum, scalar alpha, scalar beta) {
  *c = scale_add(alpha, sum, is_zero(beta) ? (scalar)0 : scale_add(beta, *c, (scalar)0));
}

#if !COMPLEX
// Finishes those of two neighbours that are among the `room` left in a row, as one access if they are aligned.
INLINE void finish_pair(__global real *c, long stride, int room, real first, real second, real alpha, real beta) {
  if (room > 1 && stride == 1 && (size_t)c % sizeof(real2) == 0) {
    __global real2 *pair = (__global real2 *)c;
    *pair = alpha * (real2)(first, second) + (beta == 0 ? (real2)0 : beta * *pair + (real2)0);
    return;
  }
  if (room > 0) finish(c, first, alpha, beta);
  if (room > 1) finish(c + stride, second, alpha, beta);
}
#endif

// One work-item's share of a block of an operand: `lines` rows of A or columns of B, by `deep` along k.
// Neighbouring items take neighbouring addresses, whichever way the operand is stored, so an item's
// elements run either across the lines at one k, or along k in one line.
typedef struct {
  int line, k;            // Of the item's first element.
  int line_step, k_step;  // To its next. One of them is 0.
} share;

INLINE share share_of(int item, int items, int lines, int deep, long line_stride, long k_stride) {
  if (abs(k_stride) <= abs(line_stride)) return (share){item / deep, item % deep, items / deep, 0};
  return (share){item % lines, item / lines, 0, items / lines};
}

// How many of the item's elements lie inside a block that has only this many lines and this depth.
INLINE int share_count(share s, int lines, int deep) {
  if (s.line >= lines || s.k >= deep) return 0;
  const int room = s.k_step ? deep - s.k : lines - s.line;
  return ((room - 1) >> (31 - clz(s.k_step + s.line_step))) + 1;  // The step is a power of two.
}
