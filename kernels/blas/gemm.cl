// What the GEMM variants share: their arguments, how a work-group finds its tile, and the last step.
//
// SHORTS  1 if A and B have 16-bit elements, and 2 if C has too. Only the portable variant and the steps heed it.

// A matrix is a pointer and a long4 of (offset, row stride, column stride, batch stride).
// The kernel writes C for each slice of `depth` along k, as consecutive matrices of C's batch.
#define GEMM_ARGS                                                                                \
  __global const stored_ab *restrict a, long4 a_layout, __global const stored_ab *restrict b,    \
      long4 b_layout, __global stored_c *c, long4 c_layout, long4 size /* m, n, k, depth */,     \
      int slices, int form, scalar alpha, scalar beta

// The bits of `form`. Only the named triangle of C is read and written. A triangular A or B holds its
// zeros, so leaving them out is up to the kernel; such a product has one slice.
enum {
  CONJUGATE_A = 1, CONJUGATE_B = 2, LOWER_A = 4, UPPER_A = 8, LOWER_B = 16, UPPER_B = 32, LOWER_C = 64, UPPER_C = 128,
  PAIRED = 256,  // The product stands for a complex one, so two columns, or two steps along k, are one index.
  BFLOAT = 512,  // Elements of 16 bits are bfloat16, and not float16.
  REAL_DIAGONAL = 1024  // C's diagonal loses its imaginary parts. Only the portable variant and the steps heed it.
};

#if SHORTS
INLINE float from_16_bits(ushort bits, int form) { return form & BFLOAT ? from_bfloat16(bits) : from_float16(bits); }
INLINE ushort to_16_bits(float x, int form) { return form & BFLOAT ? to_bfloat16(x) : to_float16(x); }
typedef ushort stored_ab;
#define FROM_AB(x, form) from_16_bits(x, form)
#else
typedef scalar stored_ab;
#define FROM_AB(x, form) (x)
#endif

#if SHORTS == 2
typedef ushort stored_c;
#define FROM_C(x, form) from_16_bits(x, form)
#define TO_C(x, form) to_16_bits(x, form)
#else
typedef scalar stored_c;
#define FROM_C(x, form) (x)
#define TO_C(x, form) (x)
#endif

typedef struct {
  long row, column;  // Of the tile's first element.
  uint matrix;       // Its index in C's batch.
} place;

// Consecutive tiles walk down bands of 8 tile rows, so that those running together share operands in cache.
// Where tiles differ in depth the deepest come first, so that the last to start are short.
INLINE place place_of(uint tile, long m, long n, int height, int width, int form) {
  const uint rows = (m + height - 1) / height, columns = (n + width - 1) / width;
  const uint matrix = tile / (rows * columns), within = tile % (rows * columns);
  const bool by_columns = form & (LOWER_B | UPPER_B);
  const uint lines = by_columns ? columns : rows, others = by_columns ? rows : columns;
  const uint top = within / others / 8 * 8, band = min(lines - top, 8u), step = within - top * others;
  const uint line = form & (LOWER_A | UPPER_B) ? lines - 1 - top - step % band : top + step % band, other = step / band;
  return (place){(long)(by_columns ? other : line) * height, (long)(by_columns ? line : other) * width, matrix};
}

// The columns [x, y) that a row of C has among the `room` from `column` on, counted from there.
INLINE int2 columns_of(int form, long row, long column, int room) {
  const int paired = (form & PAIRED) != 0;
  const int diagonal = clamp((row << paired) - column, -2L, (long)max(room, 0));
  return (int2)(form & UPPER_C ? diagonal : 0, form & LOWER_C ? min(diagonal + 1 + paired, room) : room);
}

// What C keeps of a result that lies this far below its diagonal.
INLINE scalar kept_of(int form, long below, scalar z) { return form & REAL_DIAGONAL && below == 0 ? real_part(z) : z; }

INLINE bool holds(int2 range, int column) { return range.x <= column && column < range.y; }

// Whether a block of C has no element in the triangle.
INLINE bool outside(int form, long row, long column, int height, int width) {
  return columns_of(form, row, column, width).x >= width || columns_of(form, row + height - 1, column, width).y <= 0;
}

// The index of the flag for the square of C that holds a tile, where each square of this side has one.
INLINE long flag_of(place at, long4 size, int side) {
  return (at.matrix * ((size.x + side - 1) / side) + at.row / side) * ((size.y + side - 1) / side) + at.column / side;
}

// The range [x, y) of k outside which a block of C meets only the zeros of a triangle.
INLINE long2 reach_of(int form, long row, long column, int height, int width, long k) {
  const int paired = (form & PAIRED) != 0;
  return (long2)(form & UPPER_A ? row << paired : form & LOWER_B ? column : 0,
                 min(form & LOWER_A ? (row + height) << paired : form & UPPER_B ? column + width : k, k));
}

// Moves a, b and c to a tile, and declares its `rows`, `columns` and `depth`, which starts at `first`.
#define ENTER_TILE(at, height, width)                                                            \
  const long2 reach = reach_of(form, at.row, at.column, height, width, size.z);                  \
  const long first = reach.x + at.matrix % slices * size.w, batch = at.matrix / slices;          \
  const long depth = min(size.w, reach.y - first);                                               \
  const int rows = min(size.x - at.row, (long)height), columns = min(size.y - at.column, (long)width); \
  a += a_layout.x + at.row * a_layout.y + first * a_layout.z + batch * a_layout.w;               \
  b += b_layout.x + first * b_layout.y + at.column * b_layout.z + batch * b_layout.w;            \
  c += c_layout.x + at.row * c_layout.y + at.column * c_layout.z + at.matrix * c_layout.w

#if !COMPLEX
// Finishes those of two neighbours, numbered 0 and 1, that are in the range `kept`: as one access if they are aligned.
INLINE void finish_pair(__global real *c, long stride, int2 kept, real first, real second, real alpha, real beta) {
  if (kept.x <= 0 && kept.y > 1 && stride == 1 && (size_t)c % sizeof(real2) == 0) {
    __global real2 *pair = (__global real2 *)c;
    *pair = alpha * (real2)(first, second) + (beta == 0 ? (real2)0 : beta * *pair + (real2)0);
    return;
  }
  if (kept.x <= 0 && kept.y > 0) finish(c, first, alpha, beta);
  if (kept.x <= 1 && kept.y > 1) finish(c + stride, second, alpha, beta);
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
