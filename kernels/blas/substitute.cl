// Forward substitution with one SIDE×SIDE block of L's diagonal, by a work-group on a GPU.
//
// A work-item owns RUN consecutive rows of one right side. The owners of each run in turn solve for it and
// put it in local memory, and those below subtract its share. No block is inverted, which would cost accuracy.

#define RUN 4
#define PITCH (SIDE + 1)

// Copies the block of L from (top, left), with neighbouring items on neighbouring addresses.
INLINE void get_block(__local scalar *block, lines a, long top, long left, int flags) {
  scalar values[SIDE * SIDE / ITEMS];
  const int fast = get_local_id(0) % SIDE, slow = get_local_id(0) / SIDE;
  const int2 first = flags & TRANSPOSED ? (int2)(fast, slow) : (int2)(slow, fast);
  const int2 step = flags & TRANSPOSED ? (int2)(0, ITEMS / SIDE) : (int2)(ITEMS / SIDE, 0);
  UNROLL for (int i = 0; i < SIDE * SIDE / ITEMS; i++) values[i] = lower(a, top + first.x + i * step.x, left + first.y + i * step.y, flags);
  UNROLL for (int i = 0; i < SIDE * SIDE / ITEMS; i++) block[(first.x + i * step.x) * PITCH + first.y + i * step.y] = values[i];
}

// Subtracts the share of the RUN solved rows from `left` on. A zero outside a band must not meet an Inf or NaN.
INLINE void subtract(scalar v[RUN], __local const scalar *block, __local const scalar *solved, int columns, int top, int left, int depth) {
  UNROLL for (int k = 0; k < RUN; k++) {
    const scalar x = solved[(left + k) * columns];
    UNROLL for (int r = 0; r < RUN; r++)
      if (depth >= SIDE || top + r - left - k <= depth) v[r] = mul_add(-block[(top + r) * PITCH + left + k], x, v[r]);
  }
}

INLINE void get_pivots(divisor pivots[RUN], __local const scalar *block, int top) {
  UNROLL for (int r = 0; r < RUN; r++) pivots[r] = divisor_of(block[(top + r) * (PITCH + 1)]);
}

// Every item calls this, and one with `top` at SIDE or more only keeps step. `solved` is the item's right side,
// among `columns` that are interleaved. L has `depth` diagonals below the main one, and the block `rows` rows.
INLINE void substitute(scalar v[RUN], const divisor pivots[RUN], __local const scalar *block, __local scalar *solved, int columns,
                       int top, int rows, int depth) {
  _Pragma("unroll 1") for (int left = 0; left < rows; left += RUN) {
    if (top == left) {
      UNROLL for (int r = 0; r < RUN; r++) {
        UNROLL for (int k = 0; k < r; k++)
          if (depth >= SIDE || r - k <= depth) v[r] = mul_add(-block[(top + r) * PITCH + top + k], v[k], v[r]);
        v[r] = divide(v[r], pivots[r]);
      }
      UNROLL for (int r = 0; r < RUN; r++) solved[(top + r) * columns] = v[r];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (top > left && top < SIDE) subtract(v, block, solved, columns, top, left, depth);
  }
}
