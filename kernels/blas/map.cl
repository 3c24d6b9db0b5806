// Element-wise work on batches of matrices: Z = f(X, Y), for any strides.
//
// A work-group takes a tile of one matrix, and covers it in passes. In a pass each work-item loads EACH packs
// of both inputs, and then stores its results, so Z may be the same view as an input.
//
// ITEMS  work-items in a group, a power of two
// EACH   packs for an item in a pass, a power of two

enum {
  MOVE,      // Z = X
  SCALE,     // Z = alpha·X
  ADD,       // Z = alpha·X + beta·Y, without reading an operand whose factor is 0
  MULTIPLY,  // Z = X·Y
  SWAP,      // Z = X, and X = Y
  ROTATE,    // Z = gamma·X + delta·Y, and X = alpha·X + beta·Y
  REAL_PART, // Z = the real part of X
  LOWER,     // Z = the lower triangle of X, and zeros
  UNIT_LOWER,  // The same with ones on the diagonal
  SYMMETRIC,   // Z = the lower triangle of X, and the rest of Y
  HERMITIAN    // The same with a real diagonal
};

// Bits 0, 1 and 2 of `flags` conjugate X, Y and Z.
enum { TURN_X = 8, TURN_Y = 16 };

// A pass is 2^shift packs wide. Alpha is multiplied by p0/p1 and beta by p2/p3, each of which may be null.
// They lie at `places` in their buffers, and bits 5 to 8 of `flags` conjugate them.
#define MAP_ARGS                                                                                           \
  __global scalar *x, long4 x_layout, __global const scalar *y, long4 y_layout, __global scalar *z,        \
      long4 z_layout, long4 size /* m, n, and a tile's height and width */, int shift, int op, int flags,  \
      scalar alpha, scalar beta, scalar gamma, scalar delta, __global const scalar *p0,                    \
      __global const scalar *p1, __global const scalar *p2, __global const scalar *p3, long4 places

// A zero above the line gives zero, so that an iteration that has converged stays where it is.
INLINE scalar times_ratio(scalar factor, __global const scalar *over, __global const scalar *under, long2 places, int conjugate) {
  if (over) factor = scale_add(factor, conj_if(conjugate & 1, over[places.x]), (scalar)0);
  return under && !is_zero(factor) ? divide(factor, divisor_of(conj_if(conjugate & 2, under[places.y]))) : factor;
}

// Moves x, y and z to the group's tile, and declares its `rows` and `columns`, and where the `diagonal` meets its top.
#define ENTER_TILE                                                                                         \
  const uint across = (size.y + size.w - 1) / size.w, down = (size.x + size.z - 1) / size.z;               \
  const uint tile = get_group_id(0), matrix = tile / across / down;                                        \
  const long row0 = tile / across % down * size.z, column0 = tile % across * size.w;                       \
  const int rows = min(size.x - row0, size.z), columns = min(size.y - column0, size.w);                    \
  const int diagonal = clamp(row0 - column0, -size.z - 1, size.w + 1);                                     \
  x += x_layout.x + row0 * x_layout.y + column0 * x_layout.z + matrix * x_layout.w;                        \
  y += y_layout.x + row0 * y_layout.y + column0 * y_layout.z + matrix * y_layout.w;                        \
  z += z_layout.x + row0 * z_layout.y + column0 * z_layout.z + matrix * z_layout.w;                        \
  alpha = times_ratio(alpha, p0, p1, places.xy, flags >> 5);                                               \
  beta = times_ratio(beta, p2, p3, places.zw, flags >> 7);                                                 \
  const int x_columns = op == ADD && is_zero(alpha) ? 0 : columns;                                         \
  const int y_columns = (op == ADD ? !is_zero(beta) : op >= SYMMETRIC || (op >= MULTIPLY && op <= ROTATE)) ? columns : 0

// The (row, column) of the item's pack number i in a pass.
INLINE int2 place_of(int i, int shift) {
  const int number = get_local_id(0) + i * ITEMS;
  return (int2)(number >> shift, (number & ((1 << shift) - 1)) * PACK);
}

#define AT(p, at) (p + at.x * p##_layout.y + at.y * p##_layout.z), p##_layout.z
#define EDGE(at, columns) (at.x < rows ? (columns) - at.y : 0)
#define GET_X(at) get(AT(x, at), (int2)(0, EDGE(at, op >= LOWER ? min(columns, diagonal + at.x + (op != UNIT_LOWER)) : x_columns)))
#define GET_Y(at) get(AT(y, at), (int2)(op >= LOWER ? diagonal + at.x + 1 - at.y : 0, EDGE(at, y_columns)))

#define NOTHING (vec)(real)-0.0f  // Adding it keeps the sign of a zero.

INLINE vec combination(scalar alpha, vec x, scalar beta, vec y) { return scale_add_vec(alpha, x, scale_add_vec(beta, y, NOTHING)); }

// Stores the results for the packs `u` of X and `v` of Y.
#define STORE(at, u, v)                                                                                    \
  do {                                                                                                     \
    const vec xv = conj_vec(flags & 1, u), yv = conj_vec(flags & 2, v);                                    \
    const int2 kept = (int2)(0, EDGE(at, columns));                                                        \
    if (op == SWAP || op == ROTATE) put(AT(x, at), kept, conj_vec(flags & 1, op == SWAP ? yv : combination(alpha, xv, beta, yv))); \
    put(AT(z, at), kept, conj_vec(flags & 4, result(op, xv, yv, alpha, beta, gamma, delta, diagonal + at.x - at.y))); \
  } while (0)

INLINE vec result(int op, vec x, vec y, scalar alpha, scalar beta, scalar gamma, scalar delta, int diagonal) {
  if (op == ADD) return combination(alpha, x, beta, y);
  if (op == MOVE || op == SWAP) return x;
  if (op == SCALE) return scale_add_vec(alpha, x, NOTHING);
  if (op == MULTIPLY) return mul_add_vec(x, y, NOTHING);
  if (op == ROTATE) return combination(gamma, x, delta, y);
  if (op == REAL_PART) return real_parts(x);
  return choose((int2)(diagonal, diagonal + 1), op == UNIT_LOWER ? splat(ONE) : op == HERMITIAN ? real_parts(x) : x, x + y);
}

// A GPU's tile is one pass.
__kernel GROUP(ITEMS) void map(MAP_ARGS) {
  ENTER_TILE;
  for (int top = 0; top < (ITEMS > 1 ? 1 : rows); top += ITEMS * EACH >> shift)
    for (int left = 0; left < (ITEMS > 1 ? 1 : columns); left += PACK << shift) {
      vec u[EACH], v[EACH];
      UNROLL for (int i = 0; i < EACH; i++) {
        const int2 at = (int2)(top, left) + place_of(i, shift);
        u[i] = GET_X(at);
        v[i] = GET_Y(at);
      }
      UNROLL for (int i = 0; i < EACH; i++) {
        const int2 at = (int2)(top, left) + place_of(i, shift);
        STORE(at, u[i], v[i]);
      }
    }
}

#if ITEMS > 1
// For an input that is stored by columns, neighbouring items load down a column.
INLINE int2 source_of(int i, int shift, int turned) { return turned ? place_of(i, 31 - clz(ITEMS * EACH) - shift).yx : place_of(i, shift); }

// Hands the packs that were loaded to the items that store them.
INLINE void exchange(__local vec *tile, vec v[EACH], int shift, int turned) {
  const int pitch = (1 << shift) + 1;
  UNROLL for (int i = 0; i < EACH; i++) tile[source_of(i, shift, turned).x * pitch + source_of(i, shift, turned).y] = v[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLL for (int i = 0; i < EACH; i++) v[i] = tile[place_of(i, shift).x * pitch + place_of(i, shift).y];
}

// The same as map, where TURN_X or TURN_Y says that an input is stored by columns. A tile is at least 16 wide.
__kernel GROUP(ITEMS) void map_turning(MAP_ARGS) {
  __local vec staging[ITEMS * EACH + ITEMS * EACH / 16];
  ENTER_TILE;
  vec u[EACH], v[EACH];
  UNROLL for (int i = 0; i < EACH; i++) {
    const int2 in_x = source_of(i, shift, flags & TURN_X), in_y = source_of(i, shift, flags & TURN_Y);
    u[i] = GET_X(in_x);
    v[i] = GET_Y(in_y);
  }
  exchange(staging, u, shift, flags & TURN_X);
  barrier(CLK_LOCAL_MEM_FENCE);
  exchange(staging, v, shift, flags & TURN_Y);
  UNROLL for (int i = 0; i < EACH; i++) {
    const int2 at = place_of(i, shift);
    STORE(at, u[i], v[i]);
  }
}
#endif
