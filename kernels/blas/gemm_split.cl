// C = alpha·A·B + beta·C in float32 on Hopper's float16 matrix units, from the halves that
// gemm_split_pack.cl wrote: high·high + high·low + low·high.
//
// A work-group takes SIDE×SIDE tiles in turn, and usually stays on its multiprocessor to the end. One item copies blocks into
// STAGES slots of local memory, and two warpgroups each multiply half the rows. The matrix units truncate
// their sums, so each block's product is added to the total outside them.
//
// STAGES  slots, each with a block of A and a block of B

#define HALVES (2 * BLOCK_BYTES)  // The high and the low block of one operand.
#define SLOT (2 * HALVES)
#define PART SIXTY_FOUR(part, 0)

// part = a·b, plus the old part if `keep`, for 64 rows, 128 columns and 16 along k.
#define WGMMA(a, b, keep)                                                                                  \
  __asm__ volatile(SM90A("wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {" FIRST_64 "}, %64, %65, " #keep ", 1, 1, 0, 0;") \
                   : PART : "l"(a), "l"(b))

// A descriptor counts in 16 bytes, so 2 is 16 halves.
#define WGMMA_BLOCK(a, b, keep) \
  WGMMA(a, b, keep); WGMMA(a + 2, b + 2, 1); WGMMA(a + 4, b + 4, 1); WGMMA(a + 6, b + 6, 1)

__kernel GROUP(MULTIPLIERS + 32) void gemm(PACKED_GEMM_ARGS) {
  WIDE_LOCAL(uchar, memory);
  const uint slots = SHARED(memory), filled = slots + STAGES * SLOT, emptied = filled + 8 * STAGES;
  const int item = get_local_id(0), steps = (size.z + DEEP - 1) / DEEP;
  for (uint tile = get_group_id(0) + item / 32 * get_num_groups(0); tile < tiles; tile += (MULTIPLIERS / 32 + 1) * get_num_groups(0)) {
    const place at = place_of(tile, size.x, size.y, SIDE, SIDE, form);
    const bool refused = !outside(form, at.row, at.column, SIDE, SIDE) && !may_split(panels_of(at, size, panels_a, panels_b), size.z, facts, margin);
    if (item % 32 == 0) plain[flag_of(at, size, SIDE)] = refused;
  }
  start_ring(filled, emptied);
  turn t = {0, 0};

  if (item >= MULTIPLIERS) {
    for (uint tile = get_group_id(0); item == MULTIPLIERS && tile < tiles; tile += get_num_groups(0)) {
      const place at = place_of(tile, size.x, size.y, SIDE, SIDE, form);
      if (outside(form, at.row, at.column, SIDE, SIDE) || plain[flag_of(at, size, SIDE)]) continue;
      const uint2 panels = panels_of(at, size, panels_a, panels_b);
      const int2 blocks = steps_of(at, form, size.z, DEEP);
      for (int step = blocks.x; step < blocks.y; step++, t = next_turn(t)) {
        const uint slot = slots + t.slot * SLOT, signal = claim(filled, emptied, t, SLOT);
        copy_bytes(slot, packed + ((long)panels.x * steps + step) * HALVES, HALVES, signal);
        copy_bytes(slot + HALVES, packed + ((long)panels.y * steps + step) * HALVES, HALVES, signal);
      }
    }
    return;
  }

  for (uint tile = get_group_id(0); tile < tiles; tile += get_num_groups(0)) {
    const place at = place_of(tile, size.x, size.y, SIDE, SIDE, form);
    if (outside(form, at.row, at.column, SIDE, SIDE) || plain[flag_of(at, size, SIDE)]) continue;
    float part[64] = {0}, sum[64] = {0};
    const int2 blocks = steps_of(at, form, size.z, DEEP);
    for (int step = blocks.x; step < blocks.y; step++, t = next_turn(t)) {
      const uint slot = slots + t.slot * SLOT;
      const ulong a_high = describe(slot + item / 128 * (BLOCK_BYTES / 2), 16), a_low = a_high + BLOCK_BYTES / 16;
      const ulong b_high = describe(slot + HALVES, 16), b_low = b_high + BLOCK_BYTES / 16;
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

    const uint2 panels = panels_of(at, size, panels_a, panels_b);
    finish_scaled(sum, 64, at, item / 32 * 16, 0, facts + (long)panels.x * SIDE, facts + (long)panels.y * SIDE, size, form, c, c_layout, alpha, beta);
  }
}
