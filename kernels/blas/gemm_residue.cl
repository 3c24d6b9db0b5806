// C = alpha·A·B + beta·C in float64 on Hopper's 8-bit matrix units, from the remainders that gemm_residue_pack.cl wrote.
//
// A work-group takes tiles of SIDE rows by two panels in turn. One item copies blocks into STAGES slots of local memory,
// and two warpgroups each multiply half the rows, once for each modulus. An item keeps the remainders of its sums in
// global memory, behind the panels, until it has them all.
//
// STAGES  slots, each with a block of A and two of B

#define WIDTH (2 * SIDE)
#define SLOT (3 * BLOCK_BYTES)
#define SUMS SIXTY_FOUR(sum, 0), SIXTY_FOUR(sum, 64)

// sum += a·b, for 64 rows, 256 columns and 32 along k.
#define WGMMA(a, b) \
  __asm__ volatile(SM90A("wgmma.mma_async.sync.aligned.m64n256k32.s32.u8.u8 {" FIRST_128 "}, %128, %129, 1;") : SUMS : "l"(a), "l"(b))

// A description counts in 16 bytes.
#define MULTIPLY(slot)                                                                                          \
  const ulong of_a = describe(slot + item / 128 * (BLOCK_BYTES / 2), 16), of_b = describe(slot + BLOCK_BYTES, 16); \
  UNROLL for (int i = 0; i < DEEP / 32; i++) WGMMA(of_a + 2 * i, of_b + 2 * i)

// The second square of a tile, or the first again at the edge of C.
INLINE place second_of(place at, long4 size) { return (place){at.row, at.column + SIDE < size.y ? at.column + SIDE : at.column, at.matrix}; }

__kernel GROUP(MULTIPLIERS + 32) void gemm(PACKED_GEMM_ARGS) {
  WIDE_LOCAL(uchar, memory);
  const uint slots = SHARED(memory), filled = slots + STAGES * SLOT, emptied = filled + 8 * STAGES;
  const int item = get_local_id(0), steps = (size.z + DEEP - 1) / DEEP;
  const long panel_bytes = (long)MODULI * steps * BLOCK_BYTES;
  for (uint tile = get_group_id(0) + item / 32 * get_num_groups(0); tile < tiles; tile += (MULTIPLIERS / 32 + 1) * get_num_groups(0)) {
    const place at = place_of(tile, size.x, size.y, SIDE, WIDTH, form), second = second_of(at, size);
    const bool taken = may_round(panels_of(at, size, panels_a, panels_b), size.z, facts, margin) &&
                       may_round(panels_of(second, size, panels_a, panels_b), size.z, facts, margin);
    if (item % 32 == 0) plain[flag_of(at, size, SIDE)] = plain[flag_of(second, size, SIDE)] = !taken;
  }
  start_ring(filled, emptied);
  turn t = {0, 0};

  if (item >= MULTIPLIERS) {
    for (uint tile = get_group_id(0); item == MULTIPLIERS && tile < tiles; tile += get_num_groups(0)) {
      const place at = place_of(tile, size.x, size.y, SIDE, WIDTH, form);
      if (outside(form, at.row, at.column, SIDE, WIDTH) || plain[flag_of(at, size, SIDE)]) continue;
      const uint2 first = panels_of(at, size, panels_a, panels_b);
      const uint panels[3] = {first.x, first.y, panels_of(second_of(at, size), size, panels_a, panels_b).y};
      for (long from = 0; from < panel_bytes; from += BLOCK_BYTES, t = next_turn(t)) {
        const uint slot = slots + t.slot * SLOT, signal = claim(filled, emptied, t, SLOT);
        UNROLL for (int i = 0; i < 3; i++) copy_bytes(slot + i * BLOCK_BYTES, packed + panels[i] * panel_bytes + from, BLOCK_BYTES, signal);
      }
    }
    return;
  }

  __global uint4 *kept = (__global uint4 *)(packed + (panels_a + panels_b) * panel_bytes) + get_group_id(0) * MODULI * 8 * MULTIPLIERS + item;
  for (uint tile = get_group_id(0); tile < tiles; tile += get_num_groups(0)) {
    const place at = place_of(tile, size.x, size.y, SIDE, WIDTH, form);
    if (outside(form, at.row, at.column, SIDE, WIDTH) || plain[flag_of(at, size, SIDE)]) continue;
    _Pragma("unroll 1") for (int m = 0; m < MODULI; m++) {
      uint sum[128] = {0};
      MULTIPLY_BLOCKS(steps);
      UNROLL for (int i = 0; i < 128; i++) sum[i] = remainder_of(sum[i], moduli[m].value, moduli[m].inverse);
      UNROLL for (int i = 0; i < 8; i++) kept[(m * 8 + i) * MULTIPLIERS] = sixteen_bytes(sum + 16 * i);
    }

    // A word has two rows, 8 apart, at two columns. The next word is 8 columns on.
    const int row = item / 32 * 16 + item % 32 / 4, rows = min(size.x - at.row, (long)SIDE) - row;
    const int columns = min(size.y - at.column, (long)WIDTH);
    const uint2 panels = panels_of(at, size, panels_a, panels_b);
    __global const line_facts *of_rows = facts + (long)panels.x * SIDE + row, *of_columns = facts + (long)panels.y * SIDE;
    __global double *out = c + c_layout.x + (at.row + row) * c_layout.y + at.column * c_layout.z + at.matrix * c_layout.w;
    _Pragma("unroll 1") for (int left = 0; left < columns; left += 16) {
      uint words[2][MODULI];
      UNROLL for (int m = 0; m < MODULI; m++) {
        const uint2 two = ((__global const uint2 *)(kept + (m * 8 + left / 32) * MULTIPLIERS))[left / 16 % 2];
        words[0][m] = two.x;
        words[1][m] = two.y;
      }
      UNROLL for (int i = 0; i < 4; i++) {
        const int down = i % 2 * 8, column = left + i / 2 * 8 + item % 4 * 2;
        double pair[2];
        UNROLL for (int j = 0; j < 2; j++)
          pair[j] = from_remainders(words[i / 2], i % 2 * 2 + j) * power_of_two(-of_rows[down].shift - of_columns[column + j].shift);
        finish_pair(out + down * c_layout.y + column * c_layout.z, c_layout.z,
                    columns_of(form, at.row + row + down, at.column + column, down < rows ? columns - column : 0), pair[0], pair[1], alpha, beta);
      }
    }
  }
}
