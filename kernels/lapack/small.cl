// Factorises a batch of small matrices, solves with them, or both, in local memory.
//
// A team of work-items takes one matrix, and shares out its rows. Right sides pass through a few columns beside it.
// On a CPU a team is one work-item, which goes along a row in vectors.
//
// ROOM   elements of local memory, which the teams of a group share out
// WIDTH  reals in a vector

// The bits of `task`, in the order of the work.
enum {
  LU = 1,
  CHOLESKY = 2,  // Of the upper triangle.
  CHECK = 4,     // For zeros on the diagonal.
  PIVOT_FIRST = 8,
  FORWARD = 16, FORWARD_UNIT = 32,
  MIRROR = 64,   // The lower triangle is the transpose of the upper one.
  BACKWARD = 128, BACKWARD_UNIT = 256,
  PIVOT_LAST = 512
};

#define A(i, j) own[(i) * pitch + (j)]
#define MEET if (GANG > 1) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)  // Pivots pass through global memory.

// Runs a statement for the team's share of the places (i, j) of a matrix. Neighbouring items take neighbouring addresses.
#define EACH_PLACE(rows, columns, layout, statement)                                   \
  if (columns == 1 || abs(layout.y) < abs(layout.z)) {                                 \
    for (int j = 0; j < columns; j++)                                                  \
      for (int i = lane; i < rows; i += team) statement;                               \
  } else {                                                                             \
    for (int i = 0; i < rows; i++)                                                     \
      for (int j = lane; j < columns; j += team) statement;                            \
  }

// Vectors go from the end, which stays put as elimination shortens a row, so a load meets whole earlier stores.
INLINE void subtract_row(__local real *y, real factor, __local const real *x, int n) {
#if WIDTH > 1
  typedef JOIN(REAL, WIDTH) run __attribute__((aligned(sizeof(real))));
  _Pragma("unroll 1") for (; n >= WIDTH; n -= WIDTH) *(__local run *)(y + n - WIDTH) -= factor * *(__local const run *)(x + n - WIDTH);
  UNROLL for (int j = 0; j < WIDTH - 1; j++)
    if (j < n) y[j] -= factor * x[j];
#else
  for (int j = 0; j < n; j++) y[j] -= factor * x[j];
#endif
}

INLINE void swap_local(__local real *x, __local real *y) {
  const real kept = *x;
  *x = *y, *y = kept;
}

// `shape` is the matrices, their rows and columns, and the right sides. `plan` is the items in a team, the teams in a
// group, the right sides taken at a time, and the pitch of a row. `outcomes`, if given, gets each matrix's first bad pivot, or -1.
__kernel GROUP(GANG) void small(__global real *a, long4 a_layout, __global int *pivots, long4 pivots_layout, __global real *b, long4 b_layout,
                                long4 shape, int4 plan, int task, __global int *outcomes) {
  __local real room[ROOM];
  if (GANG == 1) ALONE;
  const int m = shape.y, n = shape.z, steps = min(m, n), team = GANG > 1 ? plan.x : 1, pitch = plan.w, seat = get_local_id(0) / team;
  const long first = (long)get_group_id(0) * plan.y;
  // An item with no matrix keeps step, and its loops are empty.
  const bool idle = GANG > 1 && (seat >= plan.y || first + seat >= shape.x);
  const int lane = idle ? ROOM : get_local_id(0) % team;
  const long number = first + (idle ? 0 : seat);
  __local real *own = room + (number - first) * m * pitch;
  a = MATRIX(a, number), b = MATRIX(b, number), pivots = MATRIX(pivots, number);
  EACH_PLACE(m, n, a_layout, A(i, j) = AT(a, i, j))
  MEET;

  int outcome = -1;
  for (int k = 0; k < (task & (LU | CHOLESKY | CHECK) ? steps : 0); k++) {
    int p = k;
    real pivot = A(k, k);
    for (int i = k + 1; i < (task & LU ? m : 0); i++)
      if (fabs(A(i, k)) > fabs(pivot)) p = i, pivot = A(i, k);
    if (outcome < 0 && (task & CHOLESKY ? !(pivot > 0) : pivot == 0)) outcome = k;
    MEET;
    if (task & LU && lane == 0) AT(pivots, 0, k) = p;
    for (int j = lane; j < (p != k ? n : 0); j += team) swap_local(&A(k, j), &A(p, j));
    MEET;
    // Cholesky's is the same elimination, on one triangle. Its rows are scaled at the end.
    for (int i = k + 1 + lane; i < (task & CHECK ? 0 : m); i += team) {
      const int from = task & LU ? k + 1 : i;
      const real factor = A(i, k) = (task & LU ? A(i, k) : A(k, i)) / (pivot == 0 ? 1 : pivot);
      subtract_row(&A(i, from), factor, &A(k, from), n - from);
    }
    MEET;
  }
  for (int i = lane; i < (task & CHOLESKY ? n : 0); i += team) {
    const real root = A(i, i) = sqrt(A(i, i));
    for (int j = i + 1; j < n; j++) A(i, j) /= root;
  }
  MEET;
  if (task & (LU | CHOLESKY)) {
    EACH_PLACE(m, n, a_layout, if (task & LU || i <= j) AT(a, i, j) = A(i, j))
  }
  if (outcomes && lane == 0) outcomes[number] = outcome;

  for (long left = 0; left < shape.w; left += plan.z, b += plan.z * b_layout.z) {
    const int columns = min(shape.w - left, (long)plan.z);
    EACH_PLACE(n, columns, b_layout, A(i, n + j) = AT(b, i, j))
    MEET;
    for (int j = lane; j < (task & PIVOT_FIRST ? columns : 0); j += team)
      for (int k = 0; k < n; k++) swap_local(&A(k, n + j), &A(AT(pivots, 0, k), n + j));
    for (int turn = task & FORWARD ? 0 : n; turn < (task & BACKWARD ? 2 * n : n); turn++) {
      const bool forward = turn < n, mirror = forward && task & MIRROR, unit = task & (forward ? FORWARD_UNIT : BACKWARD_UNIT);
      const int k = forward ? turn : 2 * n - 1 - turn;
      MEET;
      for (int j = lane; j < (unit ? 0 : columns); j += team) A(k, n + j) /= A(k, k);
      MEET;
      for (int i = (forward ? k + 1 : 0) + lane; i < (forward ? n : k); i += team)
        subtract_row(&A(i, n), mirror ? A(k, i) : A(i, k), &A(k, n), columns);
    }
    MEET;
    for (int j = lane; j < (task & PIVOT_LAST ? columns : 0); j += team)
      for (int k = n - 1; k >= 0; k--) swap_local(&A(k, n + j), &A(AT(pivots, 0, k), n + j));
    MEET;
    EACH_PLACE(n, columns, b_layout, if (outcome < 0) AT(b, i, j) = A(i, n + j))
    MEET;
  }
}

#undef A
