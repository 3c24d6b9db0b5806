// A matrix as it is stored: m lines of n places, of which line i holds those from i - below to i + above.
// That covers general, triangular, band and packed matrices, and either of `below` and `above` may be -1.

// `a_layout` is (offset, line stride, stride along a line, batch stride). In packed storage the line
// stride grows by `curve` from each line to the next. A vector's layout has no line stride.
#define LINES_ARGS __global scalar *a, long4 a_layout, long curve, long4 shape /* m, n, below, above */

typedef struct {
  __global scalar *origin;
  long pitch, stride, curve, m, n, below, above;
} lines;

#define LINES(matrix) \
  (lines){a + a_layout.x + (matrix) * a_layout.w, a_layout.y, a_layout.z, curve, shape.x, shape.y, shape.z, shape.w}

#define VECTOR(v, matrix) (v + v##_layout.x + (matrix) * v##_layout.w)

// What packing adds to the address of a line.
INLINE long bend(lines a, long i) { return a.curve * (i * (i - 1) >> 1); }

// The address of place 0 of a line, whether or not the line holds it.
INLINE __global scalar *line(lines a, long i) { return a.origin + i * a.pitch + bend(a, i); }

INLINE __global scalar *element(lines a, long i, long j) { return line(a, i) + j * a.stride; }

// The places [x, y) that a line holds.
INLINE long2 span_of(lines a, long i) { return (long2)(max(i - a.below, 0L), min(i + a.above + 1, a.n)); }

// For a CPU to prefetch: the distance from line i to the one `step` further, or to a later one if lines are short.
INLINE long soon(lines a, long i, int step) {
  const long width = min(a.below + a.above, a.n);
  if (width * sizeof(scalar) < 2048) step *= width * sizeof(scalar) < 512 ? 6 : 2;
  return line(a, i + step) - line(a, i) + (width < a.n - 2 ? step : 0);
}
