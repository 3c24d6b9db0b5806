// Kernels that read a matrix through a pattern, which makes it triangular, symmetric or the identity.
//
// A layout is an offset, and then the strides of rows, columns and the batch. A pattern has the sources of the
// elements below the diagonal, on it and above it.
//
// GANG   work-items in a group, a power of two
// LINES  rows that a work-item of `measure` goes along side by side

#define MATRIX(a, number) (a + a##_layout.x + (number) * a##_layout.w)
#define AT(a, i, j) a[(i) * a##_layout.y + (j) * a##_layout.z]

enum { STORED, MIRRORED, ZEROS, ONES, UNTOUCHED };

INLINE int source_of(int4 pattern, long i, long j) { return i > j ? pattern.x : i == j ? pattern.y : pattern.z; }

INLINE real element(__global const real *a, long4 a_layout, int source, long i, long j) {
  return source == STORED ? AT(a, i, j) : source == MIRRORED ? AT(a, j, i) : source == ONES;
}

// Writes A through its pattern to B, and if there is a C, the same times `factors` to that. C is laid out as B is.
// `shape` is the rows and columns of a matrix, and then of a work-group's tile.
__kernel GROUP(GANG) void fill(__global const real *a, long4 a_layout, int4 pattern, __global real *b, long4 b_layout, long4 shape,
                               __global const real *factors, long4 factors_layout, __global real *c) {
  const uint across = (shape.y + shape.w - 1) / shape.w, down = (shape.x + shape.z - 1) / shape.z, group = get_group_id(0);
  const long number = group / across / down, top = group / across % down * shape.z, left = group % across * shape.w;
  const int lanes = min(shape.w, (long)GANG), item = get_local_id(0);
  const long bottom = min(top + shape.z, shape.x), right = min(left + shape.w, shape.y);
  a = MATRIX(a, number), factors = MATRIX(factors, number);
  for (long i = top + item / lanes; i < bottom; i += GANG / lanes)
    for (long j = left + item % lanes; j < right; j += lanes) {
      const int source = source_of(pattern, i, j);
      if (source == UNTOUCHED) continue;
      const long place = b_layout.x + number * b_layout.w + i * b_layout.y + j * b_layout.z;
      const real x = b[place] = element(a, a_layout, source, i, j);
      if (c) c[place] = x * AT(factors, i, j);
    }
}

enum { LARGEST, SUM, SQUARES };

// Reduces the magnitudes, times `scale`, in each slice of each row. `shape` is the matrices, their rows and columns, and
// the columns in a slice. `parts` is matrices × slices × rows. A NaN is larger than any number.
__kernel GROUP(GANG) void measure(__global const real *a, long4 a_layout, int4 pattern, long4 shape, int op, real scale, __global real *parts) {
  const long bands = (shape.y + LINES - 1) / LINES, slices = (shape.z + shape.w - 1) / shape.w, item = get_global_id(0);
  const long top = item % bands * LINES, left = item / bands % slices * shape.w, number = item / bands / slices;
  if (number >= shape.x) return;
  a = MATRIX(a, number);
  real results[LINES] = {0};
  for (long j = left; j < min(left + shape.w, shape.z); j++) UNROLL for (int r = 0; r < LINES; r++) {
    const long i = min(top + r, shape.y - 1);
    const real x = fabs(element(a, a_layout, source_of(pattern, i, j), i, j)) * scale;
    results[r] = op == SUM ? results[r] + x : op == SQUARES ? results[r] + x * x : x > results[r] || isnan(x) ? x : results[r];
  }
  UNROLL for (int r = 0; r < LINES; r++)
    if (top + r < shape.y) parts[item / bands * shape.y + top + r] = results[r];
}
