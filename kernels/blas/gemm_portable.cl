// C = alpha·A·B + beta·C on any GPU, for any strides.
//
// A work-group computes a BM×BN tile of C, and each work-item TM×TN elements of it in registers.
// Blocks BK deep pass through two halves of local memory: while one is multiplied, the next is on its
// way from global memory. Each element is one chain of multiply-adds in order of k.
//
// BM, BN, BK  the tile and the block's depth: powers of two, none more than the items in a group
// TM, TN      an item's elements: powers of two
// RUN         consecutive rows or columns of an item, which it reads from local memory as one vector

#define DOWN (BM / TM)
#define ACROSS (BN / TN)
#define ITEMS (DOWN * ACROSS)
#define LANES (ACROSS < 8 ? ACROSS : 8)  // Neighbouring items form a compact patch, which shares more reads.
#define PITCH_A (BM + RUN)
#define PITCH_B (BN + RUN)
#define LOADS_A (BM * BK / ITEMS)
#define LOADS_B (BN * BK / ITEMS)

#if RUN * (1 + COMPLEX) == 4
typedef real4 run;
#elif RUN * (1 + COMPLEX) == 2
typedef real2 run;
#else
typedef real run;
#endif

#define FETCH(next, from, jump, count, loads) \
  UNROLL for (int i = 0; i < loads; i++) next[i] = i < count ? from[i * jump] : (scalar)0

#define STASH(block, next, s, pitch, loads, flag) \
  UNROLL for (int i = 0; i < loads; i++)          \
      block[s.k * pitch + s.line + i * (s.k_step * pitch + s.line_step)] = conj_if(conjugate & flag, next[i])

// If `only` is not null, it has a flag for each square of `only_side` elements of C, and the others are left alone.
__kernel GROUP(ITEMS) void gemm(GEMM_ARGS, __global const uchar *only, int only_side) {
  __local run blocks_a[2][BK * PITCH_A / RUN], blocks_b[2][BK * PITCH_B / RUN];
  const place at = place_of(get_group_id(0), size.x, size.y, BM, BN);
  if (only) {
    const long down = (size.x - 1) / only_side + 1, across = (size.y - 1) / only_side + 1;
    if (!only[(at.matrix * down + at.row / only_side) * across + at.column / only_side]) return;
  }
  ENTER_TILE(at, BM, BN);
  const int item = get_local_id(0);
  const int x = item % LANES + item / (LANES * DOWN) * LANES, y = item / LANES % DOWN;
  const share sa = share_of(item, ITEMS, BM, BK, a_layout.y, a_layout.z);
  const share sb = share_of(item, ITEMS, BN, BK, b_layout.z, b_layout.y);
  const long jump_a = sa.line_step * a_layout.y + sa.k_step * a_layout.z;
  const long jump_b = sb.line_step * b_layout.z + sb.k_step * b_layout.y;
  a += sa.line * a_layout.y + sa.k * a_layout.z;
  b += sb.line * b_layout.z + sb.k * b_layout.y;

  // The short block comes first, so that the loop has no edge along k.
  const int head = (depth - 1) % BK + 1;
  scalar next_a[LOADS_A], next_b[LOADS_B], sum[TM][TN];
  int count_a = share_count(sa, rows, head), count_b = share_count(sb, columns, head);
  FETCH(next_a, a, jump_a, count_a, LOADS_A);
  FETCH(next_b, b, jump_b, count_b, LOADS_B);
  a += head * a_layout.z;
  b += head * b_layout.y;
  count_a = share_count(sa, rows, BK);
  count_b = share_count(sb, columns, BK);
  UNROLL for (int i = 0; i < TM; i++) UNROLL for (int j = 0; j < TN; j++) sum[i][j] = 0;

  for (long left = (depth - 1) / BK; left >= 0; left--) {
    const int side = left & 1;
    STASH(((__local scalar *)blocks_a[side]), next_a, sa, PITCH_A, LOADS_A, 1);
    STASH(((__local scalar *)blocks_b[side]), next_b, sb, PITCH_B, LOADS_B, 2);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (left == 0) count_a = count_b = 0;
    FETCH(next_a, a, jump_a, count_a, LOADS_A);
    FETCH(next_b, b, jump_b, count_b, LOADS_B);
    a += BK * a_layout.z;
    b += BK * b_layout.y;
    UNROLL for (int k = 0; k < BK; k++) {
      union { run runs[TM / RUN]; scalar at[TM]; } column;
      union { run runs[TN / RUN]; scalar at[TN]; } row;
      UNROLL for (int i = 0; i < TM / RUN; i++) column.runs[i] = blocks_a[side][k * PITCH_A / RUN + i * DOWN + y];
      UNROLL for (int j = 0; j < TN / RUN; j++) row.runs[j] = blocks_b[side][k * PITCH_B / RUN + j * ACROSS + x];
      UNROLL for (int i = 0; i < TM; i++) UNROLL for (int j = 0; j < TN; j++)
        sum[i][j] = mul_add(column.at[i], row.at[j], sum[i][j]);
    }
  }

  c += y * RUN * c_layout.y + x * RUN * c_layout.z;
  UNROLL for (int i = 0; i < TM; i++) UNROLL for (int j = 0; j < TN; j++) {
    const int down = i / RUN * DOWN * RUN + i % RUN, across = j / RUN * ACROSS * RUN + j % RUN;
    if (down < rows - y * RUN && across < columns - x * RUN)
      finish(c + down * c_layout.y + across * c_layout.z, sum[i][j], alpha, beta);
  }
}
