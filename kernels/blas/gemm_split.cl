// C = alpha·A·B + beta·C in float32 on Hopper's float16 matrix units, from the halves that
// gemm_split_pack.cl wrote: high·high + high·low + low·high. It leaves out the tiles marked `plain`.
//
// A work-group takes SIDE×SIDE tiles in turn, and usually stays on its multiprocessor to the end. One item copies blocks into
// STAGES slots of local memory, and two warpgroups each multiply half the rows. The matrix units truncate
// their sums, so each block's product is added to the total outside them.
//
// STAGES  slots, each with a block of A and a block of B

#define BLOCK_BYTES (2 * HALF_BYTES)
#define SLOT (2 * BLOCK_BYTES)
#define MULTIPLIERS 256

// A slot, and the parity of the number of times that the ring has come round.
typedef struct {
  uint slot, parity;
} turn;

INLINE turn next_turn(turn t) { return t.slot == STAGES - 1 ? (turn){0, t.parity ^ 1} : (turn){t.slot + 1, t.parity}; }

// The wait is bounded, so that a fault ends the kernel with an error and does not hang the device.
INLINE void await(uint signal, uint parity) {
  _Pragma("unroll 1") for (int tries = 1 << 20; tries > 0; tries--) {
    uint passed;
    __asm__ volatile("{.reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p;}"
                     : "=r"(passed) : "r"(signal), "r"(parity) : "memory");
    if (passed) return;
  }
  __asm__ volatile("trap;");
}

INLINE void copy_block(uint to, __global const uchar *from, uint signal) {
  __asm__ volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                   ::"r"(to), "l"(from), "n"(BLOCK_BYTES), "r"(signal) : "memory");
}

// wgmma's description of lines of 128 bytes, permuted in groups of 8 that lie 1024 bytes apart.
INLINE ulong describe(uint address) { return address >> 4 | 1ul << 16 | (1024ul >> 4) << 32 | 1ul << 62; }

#define FOUR(i) "+f"(part[i]), "+f"(part[i + 1]), "+f"(part[i + 2]), "+f"(part[i + 3])
#define SIXTEEN(i) FOUR(i), FOUR(i + 4), FOUR(i + 8), FOUR(i + 12)
#define PART SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)

// part = a·b, plus the old part if `keep`, for 64 rows, 128 columns and 16 along k.
#define WGMMA(a, b, keep)                                                                                  \
  __asm__ volatile(SM90A("wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {"                           \
  "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31," \
  "%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63" \
  "}, %64, %65, " #keep ", 1, 1, 0, 0;") : PART : "l"(a), "l"(b))

// A descriptor counts in 16 bytes, so 2 is 16 halves.
#define WGMMA_BLOCK(a, b, keep) \
  WGMMA(a, b, keep); WGMMA(a + 2, b + 2, 1); WGMMA(a + 4, b + 4, 1); WGMMA(a + 6, b + 6, 1)

// The blocks [x, y) along k that a tile needs.
INLINE int2 blocks_of(place at, int form, long k) {
  const long2 reach = reach_of(form, at.row, at.column, SIDE, SIDE, k);
  return (int2)((int)reach.x / DEEP, ((int)reach.y + DEEP - 1) / DEEP);
}

__kernel GROUP(MULTIPLIERS + 32) void gemm(__global const uchar *halves, __global const line_facts *facts,
                                           __global const uchar *plain, long4 size, uint panels_a, uint panels_b,
                                           uint tiles, int form, __global float *c, long4 c_layout, float alpha, float beta) {
  WIDE_LOCAL(uchar, memory);
  const uint slots = SHARED(memory), filled = slots + STAGES * SLOT, emptied = filled + 8 * STAGES;
  const int item = get_local_id(0), steps = (size.z + DEEP - 1) / DEEP;
  if (item < STAGES)
    __asm__ volatile("mbarrier.init.shared.b64 [%0], 1; mbarrier.init.shared.b64 [%1], %2; fence.proxy.async;"
                     ::"r"(filled + 8 * item), "r"(emptied + 8 * item), "n"(MULTIPLIERS / 32) : "memory");
  barrier(CLK_LOCAL_MEM_FENCE);
  turn t = {0, 0};

  if (item >= MULTIPLIERS) {
    for (uint tile = get_group_id(0); item == MULTIPLIERS && tile < tiles; tile += get_num_groups(0)) {
      const place at = place_of(tile, size.x, size.y, SIDE, SIDE, form);
      if (outside(form, at.row, at.column, SIDE, SIDE) || plain[flag_of(at, size)]) continue;
      const uint2 panels = panels_of(at, size, panels_a, panels_b);
      const int2 blocks = blocks_of(at, form, size.z);
      for (int step = blocks.x; step < blocks.y; step++, t = next_turn(t)) {
        const uint slot = slots + t.slot * SLOT, signal = filled + 8 * t.slot;
        await(emptied + 8 * t.slot, t.parity ^ 1);
        __asm__ volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(signal), "n"(SLOT) : "memory");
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
      const ulong a_high = describe(slot + item / 128 * (HALF_BYTES / 2)), a_low = a_high + HALF_BYTES / 16;
      const ulong b_high = describe(slot + BLOCK_BYTES), b_low = b_high + HALF_BYTES / 16;
      await(filled + 8 * t.slot, t.parity);
      __asm__ volatile(SM90A("wgmma.fence.sync.aligned;") : PART::"memory");
      // The small terms go first, while truncation costs them little.
      WGMMA_BLOCK(a_low, b_high, 0);
      WGMMA_BLOCK(a_high, b_low, 1);
      WGMMA_BLOCK(a_high, b_high, 1);
      __asm__ volatile(SM90A("wgmma.commit_group.sync.aligned;") SM90A("wgmma.wait_group.sync.aligned 0;") : PART::"memory");
      if (item % 32 == 0) __asm__ volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(emptied + 8 * t.slot) : "memory");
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
