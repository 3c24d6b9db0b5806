// One level of divide and conquer: all its merges at once, a work-item to a slot. A merge owns consecutive slots. The first
// of them hold its poles d, which rise, and their weights z. The others hold what the host has deflated.
//
// For a symmetric matrix, a merge finds the eigenvalues and vectors of diag(d) + z·zᵀ. If `squared`, it finds the singular
// values and vectors of diag(d) with z for its first row, where d[0] is 0, and that is the same problem in d².
// The host scales each merge to about 1, and keeps the weights and the gaps above the roundoff. Only a squared z[0] may be 0.
//
// slots  the merge's first slot, its number of poles, the child's vector that is in this slot, and the one it was rotated with or −1
// poles  the pole, its weight, and the first and last elements of its vector; or the cosine and sine of a rotation
// roots  the nearest pole, the root's distance from it, and the first and last elements of its vector
//
// ITEMS  work-items in a group

#if DOUBLE
#define EPSILON DBL_EPSILON
#else
#define EPSILON FLT_EPSILON
#endif

// With this and a root's distance from its nearest pole, its distance from any pole has a small relative error.
INLINE real gap(int squared, real to, real from) { return (to - from) * (squared ? to + from : 1); }

// Solves 1 + Σ z²/(d − x) = 0 above each pole.
//
// The unknown is t > 0, the distance from the nearer end of the interval, and the sign is chosen so that f rises with t.
// A step goes to the root of a model that has a pole at each end, and matches f and two derivatives (Gragg's method).
// A step that leaves the bracket is replaced by halving its logarithm. The last steps are all such, and enough for any bracket.
__kernel GROUP(ITEMS) void solve(int n, int squared, __global const int4 *slots, __global const real4 *poles, __global real4 *roots) {
  const int modelled = 30, halved = 66;
  const int slot = get_global_id(0);
  if (slot >= n) return;
  const int first = slots[slot].x, end = first + slots[slot].y;
  if (slot >= end) return;

  real2 origin = poles[slot].xy;
  const bool last = slot == end - 1;
  const real width = last ? INFINITY : gap(squared, poles[slot + 1].x, origin.x);
  real side = 1, t = last ? 0 : width / 2;
  for (int j = first; last && j < end; j++) t += poles[j].y * poles[j].y;
  if (origin.y == 0) t = 0;

  real low = 0, high = t;
  for (int step = 0; t > 0 && step < modelled + halved; step++) {
    const real ahead = t / (width - t);
    real f = side, size = 1, near = 0, far = 0;
    _Pragma("unroll 2") for (int j = first; j < end; j++) {
      const real2 pole = poles[j].xy;
      const real inverse = 1 / (side * gap(squared, pole.x, origin.x) - t), term = pole.y * pole.y * inverse, ratio = t * inverse;
      f += term;
      size += fabs(term);
      near += term * ratio * (ahead - ratio);
      far += term * ratio * (1 + ratio);
    }
    if (step == 0 && !last && f < 0) {
      // The root is in the upper half, from where the same point is the mirror image.
      const real was_near = near;
      origin = poles[slot + 1].xy, side = -1, f = -f, near = far, far = was_near;
    }
    const real least = origin.y * origin.y / size;
    if (step == 0) low = least / 2;
    if (f < 0) low = t;
    else high = t;

    // At t·y the model is f + near·(y − 1)/y + far·(y − 1)/(1 + ahead − ahead·y).
    f /= size, near = fmax(near / (size * (1 + ahead)), least / t), far = fmax(far / (size * (1 + ahead)), (real)0);
    const real a = far - ahead * (f + near), b = (f + near) * (1 + ahead) + near * ahead - far, c = near * (1 + ahead);
    const real root = sqrt(b * b + 4 * a * c), next = t * (b > 0 ? 2 * c / (b + root) : (root - b) / (2 * a));
    const bool inside = low < next && next < high;
    if (fabs(f) <= 4 * EPSILON || high - low <= 2 * EPSILON * high) {
      if (inside) t = next;
      break;
    }
    t = inside && step < modelled ? next : sqrt(low) * sqrt(high);
  }
  roots[slot] = (real4)(origin.x, side * t, 0, 0);
}

// Finds the weights for which the computed roots are exact (Gu and Eisenstat). Vectors made from them are orthogonal.
__kernel GROUP(ITEMS) void reweigh(int n, int squared, __global const int4 *slots, __global const real4 *poles, __global const real4 *roots,
                                   __global real *weights) {
  const int slot = get_global_id(0);
  if (slot >= n) return;
  const int first = slots[slot].x, end = first + slots[slot].y;
  if (slot >= end) return;
  const real2 pole = poles[slot].xy;
  real square = 1;
  _Pragma("unroll 2") for (int i = first; i < end; i++)
    square *= (gap(squared, roots[i].x, pole.x) + roots[i].y) / (i == slot ? 1 : gap(squared, poles[i].x, pole.x));
  weights[slot] = copysign(sqrt(fabs(square)), pole.y);
}

// Returns an element of a root's right and left vectors, not yet of unit length. EPSILON keeps the square in range.
INLINE real2 element(int squared, bool leading, real pole, real weight, real2 root) {
  const real ratio = weight / (gap(squared, pole, root.x) - root.y);
  return (real2)(root.y == 0 ? (real)leading : ratio * EPSILON, leading ? -1 : pole * ratio);
}

// Finds what scales each root's vectors to unit length, and the two elements that the next level needs.
__kernel GROUP(ITEMS) void measure(int n, int squared, __global const int4 *slots, __global const real4 *poles, __global real4 *roots,
                                   __global const real *weights, __global real2 *scales) {
  const int slot = get_global_id(0);
  if (slot >= n) return;
  const int first = slots[slot].x, end = first + slots[slot].y;
  if (slot >= end) return;
  const real2 root = roots[slot].xy;
  real2 squares = 0, ends = 0;
  _Pragma("unroll 2") for (int j = first; j < end; j++) {
    const real2 x = element(squared, j == first, poles[j].x, weights[j], root);
    squares += x * x;
    ends += x.x * poles[j].zw;
  }
  const real2 scale = 1 / sqrt(squares);
  scales[slot] = scale;
  roots[slot] = (real4)(root, ends * scale.x);
}

// Writes each new vector, right or `left`, as a row of coefficients of the children's vectors.
//
// rows  the merge's first row, its second child's, its end, and the slot that this row comes from
__kernel GROUP(ITEMS) void combine(int n, int squared, __global const int4 *slots, __global const real4 *poles, __global const real4 *roots,
                                   __global const real *weights, __global const real2 *scales, __global const int4 *rows, int left,
                                   __global real *w, long2 strides) {
  const int row = get_global_id(0);
  if (row >= n) return;
  const int first = rows[row].x, end = rows[row].z, slot = rows[row].w, deflated = first + slots[slot].y;
  w += row * strides.x;
  const bool is_root = slot < deflated;
  const real2 root = is_root ? roots[slot].xy : 0, scale = is_root ? scales[slot] : 0;
  for (int j = first; j < end; j++) {
    const real2 x = is_root && j < deflated ? element(squared, j == first, poles[j].x, weights[j], root) * scale : (real2)(j == slot ? 1 : 0);
    w[slots[j].z * strides.y] = left ? x.y : x.x;
  }
  // The latest rotation comes first. One with the pole at 0 turns only right vectors.
  for (int j = deflated; j < end; j++) {
    const int2 pair = slots[j].zw;
    if (pair.y < 0 || left && pair.y == slots[first].z) continue;
    const real2 turn = poles[j].xy;
    const real dropped = w[pair.x * strides.y], kept = w[pair.y * strides.y];
    w[pair.y * strides.y] = turn.x * kept - turn.y * dropped;
    w[pair.x * strides.y] = turn.y * kept + turn.x * dropped;
  }
}

// Multiplies coefficients by the children's vectors, a work-item to an element, where merges of at most `width` are too many
// and too small for a GEMM each. A child of one row has the vector 1, which is not stored.
__kernel GROUP(ITEMS) void multiply(int n, int width, __global const int4 *rows, __global const real *w, long2 strides,
                                    __global const real *children, __global real *vectors, long pitch) {
  const long row = get_global_id(0) / width;
  if (row >= n) return;
  const int4 merge = rows[row];
  const int column = merge.x + get_global_id(0) % width;
  if (column >= merge.z) return;
  const int2 child = column < merge.y ? merge.xy : merge.yz;
  real sum = 0;
  for (int j = child.x; j < child.y; j++) sum += w[row * strides.x + j * strides.y] * (child.y - child.x == 1 ? 1 : children[j * pitch + column]);
  vectors[row * pitch + column] = sum;
}
