// C = alpha·A·B + beta·C in float32 on Hopper's float16 matrix units, from the halves that
// gemm_split_pack.cl wrote: high·high + high·low + low·high. It marks the tiles that it must leave out in `plain`.
//
// A work-group takes SIDE×SIDE tiles in turn, and usually stays on its multiprocessor to the end. One item copies blocks into
// STAGES slots of local memory, and two warpgroups each multiply half the rows. The matrix units truncate
// their sums, so each block's product is added to the total outside them.
//
// STAGES  slots, each with a block of A and a block of B

#define BLOCK_BYTES (2 * HALF_BYTES)
#define SLOT (2 * BLOCK_BYTES)

INLINE void copy_block(uint to, __global const uchar *from, uint signal) {
  __asm__ volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                   ::"r"(to), "l"(from), "n"(BLOCK_BYTES), "r"(signal) : "memory");
}

#define PART SIXTY_FOUR(part, 0)

// part = a·b, plus the old part if `keep`, for 64 rows, 128 columns and 16 along k.
#define WGMMA(a, b, keep)                                                                                  \
  __asm__ volatile(SM90A("wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {" FIRST_64 "}, %64, %65, " #keep ", 1, 1, 0, 0;") \
                   : PART : "l"(a), "l"(b))

// A descriptor counts in 16 bytes, so 2 is 16 halves.
#define WGMMA_BLOCK(a, b, keep) \
  WGMMA(a, b, keep); WGMMA(a + 2, b + 2, 1); WGMMA(a + 4, b + 4, 1); WGMMA(a + 6, b + 6, 1)

// The blocks [x, y) along k that a tile needs.
INLINE int2 blocks_of(place at, int form, long k) {
  const long2 reach = reach_of(form, at.row, at.column, SIDE, SIDE, k);
  return (int2)((int)reach.x / DEEP, ((int)reach.y + DEEP - 1) / DEEP);
}

__kernel GROUP(MULTIPLIERS + 32) void gemm(__global const uchar *halves, __global const line_facts *facts,
                                           __global uchar *plain, float slack, long4 size, uint panels_a, uint panels_b,
                                           uint tiles, int form, __global float *c, long4 c_layout, float alpha, float beta) {
  WIDE_LOCAL(uchar, memory);
  const uint slots = SHARED(memory), filled = slots + STAGES * SLOT, emptied = filled + 8 * STAGES;
  const int item = get_local_id(0), steps = (size.z + DEEP - 1) / DEEP;
  for (uint tile = get_group_id(0) + item / 32 * get_num_groups(0); tile < tiles; tile += (MULTIPLIERS / 32 + 1) * get_num_groups(0)) {
    const place at = place_of(tile, size.x, size.y, SIDE, SIDE, form);
    const bool refused = !outside(form, at.row, at.column, SIDE, SIDE) && !may_split(at, size, panels_a, panels_b, facts, slack);
    if (item % 32 == 0) plain[flag_of(at, size)] = refused;
  }
  start_ring(filled, emptied);
  turn t = {0, 0};

  if (item >= MULTIPLIERS) {
    for (uint tile = get_group_id(0); item == MULTIPLIERS && tile < tiles; tile += get_num_groups(0)) {
      const place at = place_of(tile, size.x, size.y, SIDE, SIDE, form);
      if (outside(form, at.row, at.column, SIDE, SIDE) || plain[flag_of(at, size)]) continue;
      const uint2 panels = panels_of(at, size, panels_a, panels_b);
      const int2 blocks = blocks_of(at, form, size.z);
      for (int step = blocks.x; step < blocks.y; step++, t = next_turn(t)) {
        const uint slot = slots + t.slot * SLOT, signal = claim(filled, emptied, t, SLOT);
        copy_block(slot, halves + ((long)panels.x * steps + step) * BLOCK_BYTES, signal);
        copy_block(slot + BLOCK_BYTES, halves + ((long)panels.y * steps + step) * BLOCK_BYTES, signal);
      }
    }
    return;
  }

  for (uint tile = get_group_id(0); tile < tiles; tile += get_num_groups(0)) {
    const place at = place_of(tile, size.x, size.y, SIDE, SIDE, form);
    if (outside(form, at.row, at.column, SIDE, SIDE) || plain[flag_of(at, size)]) continue;
    float part[64] = {0}, sum[64] = {0};
    const int2 blocks = blocks_of(at, form, size.z);
    for (int step = blocks.x; step < blocks.y; step++, t = next_turn(t)) {
      const uint slot = slots + t.slot * SLOT;
      const ulong a_high = describe(slot + item / 128 * (HALF_BYTES / 2), 16), a_low = a_high + HALF_BYTES / 16;
      const ulong b_high = describe(slot + BLOCK_BYTES, 16), b_low = b_high + HALF_BYTES / 16;
      insist(arrives(filled, t));
      __asm__ volatile(SM90A("wgmma.fence.sync.aligned;") : PART::"memory");
      // The small terms go first, while truncation costs them little.
      WGMMA_BLOCK(a_low, b_high, 0);
      WGMMA_BLOCK(a_high, b_low, 1);
      WGMMA_BLOCK(a_high, b_high, 1);
      __asm__ volatile(SM90A("wgmma.commit_group.sync.aligned;") SM90A("wgmma.wait_group.sync.aligned 0;") : PART::"memory");
      vacate(emptied, t);
      UNROLL for (int i = 0; i < 64; i++) sum[i] += part[i];
    }

    // An item holds rows `row` and `row` + 8, and two columns in every 8.
    const int row = item / 32 * 16 + item % 32 / 4, column = item % 4 * 2;
    const int rows = min(size.x - at.row, (long)SIDE) - row, columns = min(size.y - at.column, (long)SIDE) - column;
    const uint2 panels = panels_of(at, size, panels_a, panels_b);
    __global const line_facts *of_rows = facts + (long)panels.x * SIDE + row, *of_columns = facts + (long)panels.y * SIDE + column;
    const float unscale[2] = {unscale_of(of_rows[0]), unscale_of(of_rows[8])};
    UNROLL for (int i = 0; i < 64; i++) sum[i] *= unscale[i / 2 % 2] * unscale_of(of_columns[i / 4 * 8 + i % 2]);
    __global float *out = c + c_layout.x + (at.row + row) * c_layout.y + (at.column + column) * c_layout.z + at.matrix * c_layout.w;
    const int2 kept[2] = {columns_of(form, at.row + row, at.column + column, rows > 0 ? columns : 0),
                          columns_of(form, at.row + row + 8, at.column + column, rows > 8 ? columns : 0)};
    UNROLL for (int i = 0; i < 64; i += 2) {
      const int down = i / 2 % 2 * 8, across = i / 4 * 8;
      finish_pair(out + down * c_layout.y + across * c_layout.z, c_layout.z, kept[down / 8] - across, sum[i], sum[i + 1], alpha, beta);
    }
  }
}
