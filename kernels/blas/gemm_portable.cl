// C = alpha·A·B + beta·C on any GPU, for any strides.
//
// A work-group computes a BM×BN tile of C, and each work-item TM×TN elements of it in registers.
// Blocks BK deep pass through two halves of local memory: while one is multiplied, the next is on its
// way from global memory. Each element is one chain of multiply-adds in order of k.
//
// BM, BN, BK  the tile and the block's depth: powers of two, none more than the items in a group
// TM, TN      an item's elements: powers of two
// RUN         consecutive rows or columns of an item, which it reads from local memory as one vector
// WIDE        1 to add code for whole aligned tiles, which reads and writes global memory RUN at a time

#define DOWN (BM / TM)
#define ACROSS (BN / TN)
#define ITEMS (DOWN * ACROSS)
#define LANES (ACROSS < 8 ? ACROSS : 8)  // Neighbouring items form a compact patch, which shares more reads.
#define TWINS (DOWN < 2 ? DOWN : 2)      // NVIDIA's local memory serves a vector to two such neighbours at once.
#define PITCH_A (BM + RUN)
#define PITCH_B (BN + RUN)
#define BLOCK_RUNS (BK * (PITCH_A + PITCH_B) / RUN)
#define LOADS_A (BM * BK / ITEMS)
#define LOADS_B (BN * BK / ITEMS)
#define AHEAD (TN < 8 && TM > 1 ? 2 : 1)  // Rows of C that an item reads at once.

#if RUN * (1 + COMPLEX) == 4
typedef real4 run;
#elif RUN * (1 + COMPLEX) == 2
typedef real2 run;
#else
typedef real run;
#endif

typedef union {
  run whole;
  scalar at[RUN];
} elements;

// A run of A or B in global memory.
#if !SHORTS
typedef run stored_run;
#elif RUN > 1
typedef JOIN(ushort, RUN) stored_run;
#else
typedef ushort stored_run;
#endif

typedef union {
  stored_run whole;
  stored_ab at[RUN];
} stored_elements;

// An item's part in bringing the blocks of one operand to local memory.
typedef struct {
  __global const stored_ab *from;
  long jump, k_stride;  // Between its loads, and along k.
  share s;
  int lines, form;  // Of the two bits that conjugate, `form` has only this operand's.
} reader;

INLINE bool reads_wide(__global const void *from, size_t run_bytes, long line_stride, long k_stride) {
  const long other = k_stride == 1 ? line_stride : k_stride;
  return (k_stride == 1 || line_stride == 1) && other % RUN == 0 && other != 0 && (size_t)from % run_bytes == 0;
}

// With `wide`, the share counts runs along the contiguous direction.
INLINE reader reader_of(bool wide, __global const stored_ab *from, long line_stride, long k_stride, int side, int lines, int form) {
  const int along = wide && k_stride == 1 ? RUN : 1, across = wide && k_stride != 1 ? RUN : 1;
  share s = share_of(get_local_id(0), ITEMS, side / across, BK / along, line_stride, k_stride);
  s.line *= across;
  s.k *= along;
  return (reader){from + s.line * line_stride + s.k * k_stride, s.line_step * line_stride + s.k_step * k_stride,
                  k_stride, s, lines, form};
}

// Reads the item's share of a block, of which `count` elements exist, and moves on by `deep`.
INLINE void fetch(bool wide, reader *r, stored_ab *next, int loads, int count, int deep) {
  if (!wide) {
    UNROLL for (int i = 0; i < loads; i++) next[i] = i < count ? r->from[i * r->jump] : (stored_ab)0;
  } else if (count) {
    UNROLL for (int i = 0; i < loads / RUN; i++) {
      const stored_elements e = {*(__global const stored_run *)(r->from + i * r->jump)};
      UNROLL for (int j = 0; j < RUN; j++) next[i * RUN + j] = e.at[j];
    }
  }
  r->from += deep * r->k_stride;
}

INLINE scalar value_of(const reader *r, stored_ab x) { return conj_if(r->form & (CONJUGATE_A | CONJUGATE_B), FROM_AB(x, r->form)); }

INLINE void stash(bool wide, const reader *r, const stored_ab *next, int loads, __local scalar *block, int pitch) {
  block += r->s.k * pitch + r->s.line;
  const int step = r->s.k_step * pitch + r->s.line_step;
  if (!wide) {
    UNROLL for (int i = 0; i < loads; i++) block[i * step] = value_of(r, next[i]);
  } else if (r->s.line_step) {
    UNROLL for (int i = 0; i < loads; i++) block[i / RUN * step + i % RUN * pitch] = value_of(r, next[i]);
  } else {
    UNROLL for (int i = 0; i < loads / RUN; i++) {
      elements e;
      UNROLL for (int j = 0; j < RUN; j++) e.at[j] = value_of(r, next[i * RUN + j]);
      *(__local run *)(block + i * step) = e.whole;
    }
  }
}

INLINE void accumulate(bool wide, scalar sum[TM][TN], reader a, reader b, long depth, int x, int y, __local run *blocks) {
  // The short block comes first, so that the loop has no edge along k.
  const int head = (depth - 1) % BK + 1;
  stored_ab next_a[LOADS_A], next_b[LOADS_B];
  fetch(wide, &a, next_a, LOADS_A, wide ? 1 : share_count(a.s, a.lines, head), head);
  fetch(wide, &b, next_b, LOADS_B, wide ? 1 : share_count(b.s, b.lines, head), head);
  const int count_a = wide ? 1 : share_count(a.s, a.lines, BK), count_b = wide ? 1 : share_count(b.s, b.lines, BK);
  for (long left = (depth - 1) / BK; left >= 0; left--) {
    __local run *block_a = blocks + (left & 1) * BLOCK_RUNS, *block_b = block_a + BK * PITCH_A / RUN;
    stash(wide, &a, next_a, LOADS_A, (__local scalar *)block_a, PITCH_A);
    stash(wide, &b, next_b, LOADS_B, (__local scalar *)block_b, PITCH_B);
    barrier(CLK_LOCAL_MEM_FENCE);
    fetch(wide, &a, next_a, LOADS_A, left ? count_a : 0, BK);
    fetch(wide, &b, next_b, LOADS_B, left ? count_b : 0, BK);
    // Were x and y part of each index, NVIDIA's compiler would keep every index in a register of its own.
    block_a += y, block_b += x;
    UNROLL for (int k = 0; k < BK; k++) {
      elements column[TM / RUN], row[TN / RUN];
      UNROLL for (int i = 0; i < TM / RUN; i++) column[i].whole = block_a[k * PITCH_A / RUN + i * DOWN];
      UNROLL for (int j = 0; j < TN / RUN; j++) row[j].whole = block_b[k * PITCH_B / RUN + j * ACROSS];
      UNROLL for (int i = 0; i < TM; i++) UNROLL for (int j = 0; j < TN; j++)
        sum[i][j] = mul_add(column[i / RUN].at[i % RUN], row[j / RUN].at[j % RUN], sum[i][j]);
    }
  }
}

// If `only` is not null, it has a flag for each square of `only_side` elements of C, and the others are left alone.
__kernel GROUP(ITEMS) void gemm(GEMM_ARGS, __global const uchar *only, int only_side) {
  __local run blocks[2 * BLOCK_RUNS];
  const place at = place_of(get_group_id(0), size.x, size.y, BM, BN, form);
  if (outside(form, at.row, at.column, BM, BN)) return;
  if (only && !only[flag_of(at, size, only_side)]) return;
  ENTER_TILE(at, BM, BN);
  const int item = get_local_id(0);
  const int x = item / TWINS % LANES + item / (LANES * DOWN) * LANES, y = item % TWINS + item / (TWINS * LANES) % (DOWN / TWINS) * TWINS;
  scalar sum[TM][TN];
  UNROLL for (int i = 0; i < TM; i++) UNROLL for (int j = 0; j < TN; j++) sum[i][j] = 0;

#define ACCUMULATE(wide)                                                                           \
  accumulate(wide, sum, reader_of(wide, a, a_layout.y, a_layout.z, BM, rows, form & ~CONJUGATE_B), \
             reader_of(wide, b, b_layout.z, b_layout.y, BN, columns, form & ~CONJUGATE_A), depth, x, y, blocks)
  if (WIDE && rows == BM && columns == BN && depth % BK == 0 && reads_wide(a, sizeof(stored_run), a_layout.y, a_layout.z) &&
      reads_wide(b, sizeof(stored_run), b_layout.z, b_layout.y))
    ACCUMULATE(true);
  else
    ACCUMULATE(false);

  const bool in_runs = WIDE && SHORTS < 2 && rows == BM && columns == BN && !(form & (LOWER_C | UPPER_C)) && c_layout.z == 1 &&
                       reads_wide(c, sizeof(run), c_layout.y, 1);
  c += y * RUN * c_layout.y + x * RUN * c_layout.z;
#define ROW(i) ((i) / RUN * DOWN * RUN + (i) % RUN)
#define COLUMN(j) ((j) / RUN * ACROSS * RUN + (j) % RUN)
  if (in_runs) {
    UNROLL for (int i = 0; i < TM; i++) UNROLL for (int j = 0; j < TN; j += RUN) {
      __global run *to = (__global run *)(c + ROW(i) * c_layout.y + COLUMN(j));
      elements e = {is_zero(beta) ? (run)0 : *to};
      UNROLL for (int r = 0; r < RUN; r++) e.at[r] = FINISHED(e.at[r], sum[i][j + r], alpha, beta);
      *to = e.whole;
    }
    return;
  }

  // Several reads of C come before their writes, since a compiler cannot tell that a read need not wait for a write.
#define C_AT(i, j) c[ROW(i) * c_layout.y + COLUMN(j) * c_layout.z]
#define EACH_KEPT UNROLL for (int r = 0; r < AHEAD; r++) UNROLL for (int j = 0; j < TN; j++) if (holds(kept[r], COLUMN(j)))
  const long below = at.row - at.column + (y - x) * RUN;
  UNROLL for (int i = 0; i < TM; i += AHEAD) {
    int2 kept[AHEAD];
    UNROLL for (int r = 0; r < AHEAD; r++)
      kept[r] = columns_of(form, at.row + y * RUN + ROW(i + r), at.column + x * RUN, ROW(i + r) < rows - y * RUN ? columns - x * RUN : 0);
    stored_c old[AHEAD][TN] = {0};
    if (!is_zero(beta)) {
      EACH_KEPT old[r][j] = C_AT(i + r, j);
    }
    EACH_KEPT {
      const scalar z = FINISHED(FROM_C(old[r][j], form), sum[i + r][j], alpha, beta);
      C_AT(i + r, j) = TO_C(kept_of(form, below + (ROW(i + r) - COLUMN(j)), z), form);
    }
  }
}
