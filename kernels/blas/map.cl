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
  TRIANGLE,  // Z = a triangle of X, and zeros
  UNIT_TRIANGLE,  // The same with ones on the diagonal
  SYMMETRIC,   // Z = a triangle of X, and the rest of Y
  HERMITIAN    // The same with a real diagonal
};

// Bits 0, 1 and 2 of `flags` conjugate X, Y and Z.
enum { TURN_X = 8, TURN_Y = 16, UPPER = 512 };

// A matrix has `across` by `down` tiles, and a pass is 2^shift packs wide.
// Alpha is multiplied by p0/p1 and beta by p2/p3, each of which may be null.
// They lie at `places` in their buffers, and bits 5 to 8 of `flags` conjugate them.
#define MAP_ARGS                                                                                           \
  __global scalar *x, long4 x_layout, __global const scalar *y, long4 y_layout, __global scalar *z,        \
      long4 z_layout, long4 size /* m, n, and a tile's height and width */, uint across, uint down,        \
      int shift, int op, int flags, scalar alpha, scalar beta, scalar gamma, scalar delta, __global const scalar *p0, \
      __global const scalar *p1, __global const scalar *p2, __global const scalar *p3, long4 places

// A zero above the line gives zero, so that an iteration that has converged stays where it is.
INLINE scalar times_ratio(scalar factor, __global const scalar *over, __global const scalar *under, long2 places, int conjugate) {
  if (over) factor = scale_add(factor, conj_if(conjugate & 1, over[places.x]), (scalar)0);
  return under && !is_zero(factor) ? divide(factor, divisor_of(conj_if(conjugate & 2, under[places.y]))) : factor;
}

// Moves x, y and z to the group's tile, and declares its `rows` and `columns`, and where the `diagonal` meets its top.
#define ENTER_TILE                                                                                         \
  const uint tile = get_group_id(0), strip = tile < across ? 0 : tile / across;                            \
  const uint matrix = strip < down ? 0 : strip / down;                                                     \
  const long row0 = (strip - matrix * down) * size.z, column0 = (tile - strip * across) * size.w;          \
  const int rows = min(size.x - row0, size.z), columns = min(size.y - column0, size.w);                    \
  const int diagonal = clamp(row0 - column0, -size.z - 1, size.w + 1);                                     \
  x += x_layout.x + row0 * x_layout.y + column0 * x_layout.z + matrix * x_layout.w;                        \
  y += y_layout.x + row0 * y_layout.y + column0 * y_layout.z + matrix * y_layout.w;                        \
  z += z_layout.x + row0 * z_layout.y + column0 * z_layout.z + matrix * z_layout.w;                        \
  alpha = times_ratio(alpha, p0, p1, places.xy, flags >> 5);                                               \
  beta = times_ratio(beta, p2, p3, places.zw, flags >> 7);                                                 \
  const int x_columns = op == ADD && is_zero(alpha) ? 0 : columns;                                         \
  const int y_columns = (op == ADD ? !is_zero(beta) : op >= SYMMETRIC || (op >= MULTIPLY && op <= ROTATE)) ? columns : 0

// An item's packs in a pass: the (row, column) of the first, and the step to the next.
typedef struct {
  int2 first, step;
} route;

// A pass is one row, or at most ITEMS packs wide.
INLINE route route_of(int shift) {
  const int item = get_local_id(0);
  return (route){(int2)(item >> shift, (item & ((1 << shift) - 1)) * PACK), ITEMS >> shift ? (int2)(ITEMS >> shift, 0) : (int2)(0, ITEMS * PACK)};
}

// Runs the statement that follows for each pack `i` of the route `r`, which is `at` that place.
#define EACH_PACK(r) \
  int2 at = r.first; \
  UNROLL for (int i = 0; i < EACH; i++, at += r.step)

#define OFFSET(p, place) (place.x * p##_layout.y + place.y * p##_layout.z)
#define AT(p, r) p + OFFSET(p, r.first) + i * OFFSET(p, r.step), p##_layout.z
#define EDGE(at, columns) (at.x < rows ? (columns) - at.y : 0)
// The part of a pack that lies before the diagonal, or else after it, and `with` the diagonal or not.
INLINE int2 beside(int diagonal, bool before, bool with, int edge) { return before ? (int2)(0, min(diagonal + with, edge)) : (int2)(diagonal + !with, edge); }

#define KEPT(columns, before, with) (op >= TRIANGLE ? beside(diagonal + at.x - at.y, before, with, EDGE(at, columns)) : (int2)(0, EDGE(at, columns)))
#define GET_X(r) get(AT(x, r), KEPT(x_columns, !(flags & UPPER), op != UNIT_TRIANGLE))
#define GET_Y(r) get(AT(y, r), KEPT(y_columns, flags & UPPER, false))

#define NOTHING (vec)(real)-0.0f  // Adding it keeps the sign of a zero.

INLINE vec combination(scalar alpha, vec x, scalar beta, vec y) { return scale_add_vec(alpha, x, scale_add_vec(beta, y, NOTHING)); }

// Stores the results for the packs `u` of X and `v` of Y.
#define STORE(r, u, v)                                                                                     \
  do {                                                                                                     \
    const vec xv = conj_vec(flags & 1, u), yv = conj_vec(flags & 2, v);                                    \
    const int2 kept = (int2)(0, EDGE(at, columns));                                                        \
    if (op == SWAP || op == ROTATE) put(AT(x, r), kept, conj_vec(flags & 1, op == SWAP ? yv : combination(alpha, xv, beta, yv))); \
    put(AT(z, r), kept, conj_vec(flags & 4, result(op, xv, yv, alpha, beta, gamma, delta, diagonal + at.x - at.y))); \
  } while (0)

INLINE vec result(int op, vec x, vec y, scalar alpha, scalar beta, scalar gamma, scalar delta, int diagonal) {
  if (op == ADD) return combination(alpha, x, beta, y);
  if (op == MOVE || op == SWAP) return x;
  if (op == SCALE) return scale_add_vec(alpha, x, NOTHING);
  if (op == MULTIPLY) return mul_add_vec(x, y, NOTHING);
  if (op == ROTATE) return combination(gamma, x, delta, y);
  if (op == REAL_PART) return real_parts(x);
  return choose((int2)(diagonal, diagonal + 1), op == UNIT_TRIANGLE ? splat(ONE) : op == HERMITIAN ? real_parts(x) : x, x + y);
}

#if PACK > 1
// A CPU's loop over `length` neighbours in Z, a multiple of PACK. An input has a stride of 1, or else one value for all.
INLINE void run(int op, __global scalar *x, bool x_runs, vec u, __global const scalar *y, bool y_runs, vec v, __global scalar *z, long length,
                scalar alpha, scalar beta, scalar gamma, scalar delta, int diagonal, int flags) {
  for (long j = 0; j < length; j += PACK) {
    if (op >= TRIANGLE) u = get(x + j, 1, beside(diagonal - j, !(flags & UPPER), op != UNIT_TRIANGLE, PACK));
    const vec xv = conj_vec(flags & 1, op < TRIANGLE && x_runs ? stream(x + j) : u), yv = conj_vec(flags & 2, y_runs ? stream(y + j) : v);
    if (op == SWAP || op == ROTATE) put(x + j, 1, WHOLE, conj_vec(flags & 1, op == SWAP ? yv : combination(alpha, xv, beta, yv)));
    put(z + j, 1, WHOLE, conj_vec(flags & 4, result(op, xv, yv, alpha, beta, gamma, delta, diagonal - j)));
  }
}

// A constant for one of the last three spares the loop a test or a product for each pack.
#define RUN(op, x_runs, y_runs, flags) run(op, x + row * x_layout.y, x_runs, u, y + row * y_layout.y, y_runs, v, z + row * z_layout.y, whole, alpha, beta, gamma, delta, diagonal + row, flags)
#endif

// A GPU's tile is one pass.
__kernel GROUP(ITEMS) void map(MAP_ARGS) {
  ENTER_TILE;
  int whole = 0, whole_rows = rows;  // The block that a CPU has done in tight loops.
#if PACK > 1
  const bool x_runs = x_columns && x_layout.z == 1, y_runs = y_columns && y_layout.z == 1, conjugates = COMPLEX && flags & 7;
  const bool simple = op == SCALE || op == TRIANGLE || op == UNIT_TRIANGLE ? x_runs : op < REAL_PART;
  if (simple && z_layout.z == 1 && (x_runs || !x_columns || !x_layout.z) && (y_runs || !y_columns || !y_layout.z)) whole = columns / PACK * PACK;
  for (int row = 0; whole && row < rows; row++) {
    const vec u = x_columns && !x_runs ? splat(x[row * x_layout.y]) : (vec)0, v = y_columns && !y_runs ? splat(y[row * y_layout.y]) : (vec)0;
    switch (op) {
      case MOVE: RUN(MOVE, x_runs, false, flags); break;
      case SCALE:
        if (conjugates) RUN(SCALE, true, false, flags);
        else RUN(SCALE, true, false, 0);
        break;
      case ADD:
        if (conjugates || !x_runs || !y_runs) RUN(ADD, x_runs, y_runs, flags);
        else RUN(ADD, true, true, 0);
        break;
      case MULTIPLY: RUN(MULTIPLY, x_runs, y_runs, flags); break;
      case SWAP: RUN(SWAP, x_runs, y_runs, flags); break;
      case ROTATE: RUN(ROTATE, x_runs, y_runs, flags); break;
      case TRIANGLE: RUN(TRIANGLE, true, false, flags); break;
      default: RUN(UNIT_TRIANGLE, true, false, flags);
    }
  }
  if (!whole && (op == MOVE || op == ADD) && x_columns && x_layout.y == 1 && z_layout.z == 1 && (y_runs || !y_columns)) {
    // X is stored by columns, and squares of it are turned in registers.
    whole = columns / PACK * PACK, whole_rows = rows & -max(PACK, EACH);
    for (int left = 0; left < whole; left += PACK)
      for (int top = 0; top < whole_rows; top += PACK) {
        vec square[PACK];
        get_turned(square, x + top + left * x_layout.z, x_layout.z);
        UNROLL for (int r = 0; r < PACK; r++) {
          const vec u = conj_vec(flags & 1, square[r]), v = y_runs ? conj_vec(flags & 2, get(y + (top + r) * y_layout.y + left, 1, WHOLE)) : (vec)0;
          put(z + (top + r) * z_layout.y + left, 1, WHOLE, conj_vec(flags & 4, op == MOVE ? u : combination(alpha, u, beta, v)));
        }
      }
  }
#endif
  for (int top = 0; top < (ITEMS > 1 ? 1 : rows); top += ITEMS * EACH >> shift)
    for (int left = top < whole_rows ? whole : 0; left < (ITEMS > 1 ? 1 : columns); left += PACK << shift) {
      route r = route_of(shift);
      r.first += (int2)(top, left);
      vec u[EACH], v[EACH];
      { EACH_PACK(r) u[i] = GET_X(r), v[i] = GET_Y(r); }
      { EACH_PACK(r) STORE(r, u[i], v[i]); }
    }
}

#if ITEMS > 1
// For an input that is stored by columns, neighbouring items load down a column.
INLINE route source_of(int shift, int turned) {
  const route r = route_of(31 - clz(ITEMS * EACH) - shift);
  return turned ? (route){r.first.yx, r.step.yx} : route_of(shift);
}

// Hands the packs that were loaded to the items that store them.
INLINE void exchange(bool needed, __local vec *tile, vec v[EACH], route from, route to, int pitch) {
  if (needed) { EACH_PACK(from) tile[at.x * pitch + at.y] = v[i]; }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (needed) { EACH_PACK(to) v[i] = tile[at.x * pitch + at.y]; }
}

// Testing `op` for each pack would cost more than moving it, so a sum has its own copy of the code.
#define SUM_APART(statement) \
  if (op == ADD) {           \
    const int op = ADD;      \
    statement;               \
  } else {                   \
    statement;               \
  }

// The same as map, where TURN_X or TURN_Y says that an input is stored by columns. A tile is at least 16 wide.
__kernel GROUP(ITEMS) void map_turning(MAP_ARGS) {
  __local vec staging[ITEMS * EACH + ITEMS * EACH / 16];
  ENTER_TILE;
  const route in_x = source_of(shift, flags & TURN_X), in_y = source_of(shift, flags & TURN_Y), r = route_of(shift);
  vec u[EACH], v[EACH] = {0};
  SUM_APART(EACH_PACK(in_x) u[i] = GET_X(in_x))
  if (y_columns) { EACH_PACK(in_y) v[i] = GET_Y(in_y); }
  exchange(flags & TURN_X, staging, u, in_x, r, (1 << shift) + 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  exchange(flags & TURN_Y && y_columns, staging, v, in_y, r, (1 << shift) + 1);
  SUM_APART(EACH_PACK(r) STORE(r, u[i], v[i]))
}
#endif
