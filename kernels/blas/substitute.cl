// Forward substitution with one SIDE×SIDE block of L's diagonal, by a work-group on a GPU.
//
// A work-item owns RUN consecutive rows of one right side. The owners of each run in turn solve for it and
// put it in local memory, and those below subtract its share. No block is inverted, which would cost accuracy.
//
// STRIPS  blocks in a panel: the one on the diagonal, and those below it

#define RUN 4
#define RUNS (STRIPS * SIDE / RUN)  // In a column of a panel.
#define PITCH (RUNS + 1)
#define FETCHED (SIDE * RUNS / ITEMS)

// RUN rows of one column, which local memory serves in one access.
typedef struct __attribute__((aligned(16))) {
  scalar at[RUN];
} run;

// The column, and the run within it, that an item carries. Neighbouring items take neighbouring addresses.
INLINE int2 carried(int turn, int flags) {
  const uint i = get_local_id(0) + turn * ITEMS;
  return flags & TRANSPOSED ? (int2)(i / RUNS, i % RUNS) : (int2)(i % SIDE, i / SIDE);
}

// Loads the item's share of the panel that starts at L[first][first].
INLINE void fetch_panel(run to[FETCHED], lines a, long first, int flags) {
  UNROLL for (int i = 0; i < FETCHED; i++) {
    const int2 at = carried(i, flags);
    UNROLL for (int r = 0; r < RUN; r++) to[i].at[r] = lower(a, first + at.y * RUN + r, first + at.x, flags);
  }
}

INLINE void share_panel(__local run *panel, const run from[FETCHED], int flags) {
  UNROLL for (int i = 0; i < FETCHED; i++) panel[carried(i, flags).x * PITCH + carried(i, flags).y] = from[i];
}

// Where an item's rows meet the diagonal.
typedef struct {
  run columns[RUN - 1];
  divisor pivots[RUN];
} corner;

INLINE corner corner_of(__local const run *panel, int top) {
  corner c;
  UNROLL for (int k = 0; k < RUN; k++) {
    const run column = panel[(top + k) * PITCH + top / RUN];
    if (k < RUN - 1) c.columns[k] = column;
    c.pivots[k] = divisor_of(column.at[k]);
  }
  return c;
}

// Subtracts x times a column whose first row is `below` under the diagonal. A zero outside a band must not meet an Inf or NaN.
INLINE void subtract(run *v, run column, scalar x, int below, int depth) {
  UNROLL for (int r = 0; r < RUN; r++)
    if (below + r > 0 && (depth >= SIDE || below + r <= depth)) v->at[r] = mul_add(-column.at[r], x, v->at[r]);
}

INLINE run solve_corner(bool quickly, run v, const corner *c, int depth) {
  UNROLL for (int k = 0; k < RUN; k++) {
    v.at[k] = quickly ? divide_quickly(v.at[k], c->pivots[k]) : divide(v.at[k], c->pivots[k]);
    if (k < RUN - 1) subtract(&v, c->columns[k], v.at[k], -k, depth);
  }
  return v;
}

// Every item calls this, and one with `top` at SIDE or more only keeps step. `solved` is the item's right side,
// among `columns` that are interleaved. L has `depth` diagonals below the main one, and the block `rows` rows.
// The time is that of one chain of dependent steps, so all else is loaded before it is needed.
INLINE void substitute(run v, const corner *c, __local const run *panel, __local run *solved, int columns, int top, int rows, int depth) {
  _Pragma("unroll 1") for (int left = 0; left < rows; left += RUN, solved += columns) {
    run weights[RUN];
    UNROLL for (int k = 0; k < RUN; k++) weights[k] = panel[(left + k) * PITCH + top % SIDE / RUN];
    if (top == left) {
      const run x = solve_corner(true, v, c, depth);
      *solved = x;
      if (!is_finite(x.at[0] + x.at[1] + x.at[2] + x.at[3])) *solved = solve_corner(false, v, c, depth);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const int below = top - left;
    if (below >= RUN && top < SIDE) {
      const run x = *solved;
      UNROLL for (int k = 0; k < RUN; k++) subtract(&v, weights[k], x.at[k], depth >= SIDE ? RUN : below - k, depth);
    }
  }
}
