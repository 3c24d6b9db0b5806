// The LU and QR factorisations of an m×n panel on a GPU, where n ≤ m and n ≤ WIDE.
//
// Work-groups share out the panel's tiles of TILE rows. A work-item keeps a strip of ROWS rows of one column in
// registers, so it sums and searches down a column by itself. Both factorisations need only one vote among all rows
// for each column. Step s ends column s-1 with the result of its vote, and casts the vote for column s.
//
// A launch runs a range of steps. One group alone runs them all. Several take a launch for each step, unless they are
// chained: then they wait for each other's mail, and a group with one tile loads and stores it only once.
//
// ITEMS  work-items in a group, a multiple of WIDE
// WIDE   the most columns in a panel
// ROWS   rows in a strip. A tile has at least WIDE rows, and at most ITEMS.

#define STRIPS (ITEMS / WIDE)
#define TILE (STRIPS * ROWS)

typedef struct __attribute__((aligned(16))) {
  real line[TILE];         // The tile's part of the column that is voted on, with zeros down to the diagonal.
  real multipliers[TILE];  // Its part of the finished column of L or V.
  real diagonal[2][WIDE];  // The row on the diagonal, for even and odd columns.
  vote cast[ITEMS], gathered[ITEMS];
  uint ticket;
} board;

// A register cannot be chosen by a variable, so these go through them all. Only one strip has to.
INLINE void set_row(real own[ROWS], long row, real x) {
  if (row >= 0 && row < ROWS) UNROLL for (int r = 0; r < ROWS; r++) own[r] = r == (int)row ? x : own[r];
}

INLINE real get_row(const real own[ROWS], int row) {
  real x = 0;
  UNROLL for (int r = 0; r < ROWS; r++) x = select(x, own[r], (bits)(r == row));  // `?:` would become a load of own[row].
  return x;
}

INLINE vote vote_of(bool pivoting, __local const real *x, const real own[ROWS], long top) {
  real most = x[0], value = own[0];
  int place = 0;
  UNROLL for (int r = 1; r < ROWS; r++)
    if (fabs(x[r]) > fabs(most)) most = x[r], place = r, value = own[r];
  if (pivoting) return (vote){most, top + place, value};
  const real unit = exact_unit_of(most);
  real squares = 0, sum = 0;
  UNROLL for (int r = 0; r < ROWS; r++) {
    const real y = in_units(x[r], unit);
    squares += y * y, sum += y * own[r];
  }
  return (vote){unit, AS_BITS(squares), sum};
}

INLINE vote count_votes(bool pivoting, __local const vote *of_column) {
  vote all[STRIPS];
  UNROLL for (int s = 0; s < STRIPS; s++) all[s] = of_column[s * WIDE];
  UNROLL for (int gap = 1; gap < STRIPS; gap *= 2) UNROLL for (int s = 0; s < STRIPS; s += 2 * gap) all[s] = merge(pivoting, all[s], all[s + gap]);
  return all[0];
}

// `plan` has the first step, the step after the last, the groups for each matrix, and the matrices.
// `first` is the panel's top row in the whole matrix. Pivots and tags count from there.
#define PANEL_ARGS __global real *a, long4 a_layout, long m, int n, long first, int4 plan, mailbox mail, __global uint *tickets

INLINE void factorise(bool pivoting, __local board *b, PANEL_ARGS, __global int *pivots, __global real *tau, long4 result_layout) {
  const int item = get_local_id(0), c = item % WIDE, strip = item / WIDE, groups = plan.z;
  const int ticket = take_ticket(tickets, &b->ticket), number = ticket / groups, group = ticket % groups, end = number < plan.w ? plan.y : 0;
  const bool resident = m <= (long)groups * TILE;
  a = MATRIX(a, number), mail += (long)number * 2 * (groups + 1) * BOX;
  __local real *line = b->line + strip * ROWS, *multipliers = b->multipliers + strip * ROWS;
  int patience = PATIENCE;
  real own[ROWS];

  for (int step = plan.x; step < end; step++) {
    const int j = step - 1;
    const bool loading = !resident || step == plan.x;
    __local real *diagonal = b->diagonal[j & 1];
    if (groups > 1 && j >= 0) {
      real x = 0;
      b->gathered[item] = receive(pivoting, mail + (j & 1) * (groups + 1) * BOX, groups, strip, STRIPS, first + step, c, &x, &patience);
      if (strip == 0) diagonal[c] = x;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    // Column c is to lose `weight` times the multipliers. LU's pivot is in row p.
    real weight = 0, pivot = 1;
    long p = j;
    reflector h = {0, 0, 1, 0};
    if (j >= 0) {
      const vote result = count_votes(pivoting, (groups > 1 ? b->gathered : b->cast) + c);
      if (pivoting) {
        if (fabs(result.key) > fabs(diagonal[j])) p = result.extra;
        weight = p == j ? diagonal[c] : result.value;
        pivot = p == j ? diagonal[j] : result.key;
      } else {
        h = reflector_of(diagonal[j], result.key, AS_REAL(result.extra));
        weight = h.tau * (diagonal[c] + result.value * (result.key * h.shrink * h.factor));
      }
      const long place = result_layout.x + number * result_layout.w + j * result_layout.z;
      if (group == 0 && item == 0 && pivoting) pivots[place] = first + p;
      if (group == 0 && item == 0 && !pivoting) tau[place] = h.tau;
    }

    vote mine = NO_VOTE;
    for (long tile = (long)group * TILE; tile < m; tile += (long)groups * TILE) {
      const long top = tile + strip * ROWS, row = tile + item;
      const int rows = c < n ? clamp(m - top, 0L, (long)ROWS) : 0, done = clamp(step - top, 0L, (long)ROWS);
      __global real *memory = &AT(a, top, c);
      if (loading) UNROLL for (int r = 0; r < ROWS; r++) own[r] = r < rows ? memory[r * a_layout.y] : 0;
      if (j >= 0 && item < TILE) {
        const real x = row <= j || row >= m ? 0 : row == p ? diagonal[j] : loading ? AT(a, row, j) : b->line[item];
        b->multipliers[item] = pivoting ? x / (pivot == 0 ? 1 : pivot) : row == j ? 1 : x * h.shrink * h.factor;
      }
      barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

      if (p != j) {
        set_row(own, p - top, diagonal[c]);
        set_row(own, j - top, weight);
      }
      if (c > j && j >= 0) UNROLL for (int r = 0; r < ROWS; r++) own[r] -= multipliers[r] * weight;
      if (c == j) {
        UNROLL for (int r = 0; r < ROWS; r++) own[r] = r < done ? own[r] : multipliers[r];
        if (!pivoting) set_row(own, j - top, h.beta);
      }
      if (c == step) {
        UNROLL for (int r = 0; r < ROWS; r++) line[r] = own[r];
        for (int r = 0; r < ROWS && top + r <= step; r++) line[r] = 0;
      }
      if (step < n && top <= step && step < top + ROWS) b->diagonal[step & 1][c] = get_row(own, step - top);
      if (j >= 0 && (!resident || step == end - 1)) UNROLL for (int r = 0; r < ROWS; r++)
        if (r < rows) memory[r * a_layout.y] = own[r];
      barrier(CLK_LOCAL_MEM_FENCE);

      mine = merge(pivoting, mine, vote_of(pivoting, line, own, top));
    }
    b->cast[item] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (groups > 1 && step < n && strip == 0) {
      mailbox boxes = mail + (step & 1) * (groups + 1) * BOX;
      send(boxes + group * BOX, first + step + 1, c, count_votes(pivoting, b->cast + c));
      if (group == 0) post(boxes + groups * BOX, c, first + step + 1, b->diagonal[step & 1][c]);
    }
  }
}

__kernel GROUP(ITEMS) void lu(PANEL_ARGS, __global int *pivots, long4 pivots_layout) {
  __local board b;
  factorise(true, &b, a, a_layout, m, n, first, plan, mail, tickets, pivots, 0, pivots_layout);
}

__kernel GROUP(ITEMS) void qr(PANEL_ARGS, __global real *tau, long4 tau_layout) {
  __local board b;
  factorise(false, &b, a, a_layout, m, n, first, plan, mail, tickets, 0, tau, tau_layout);
}
