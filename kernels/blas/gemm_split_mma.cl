// C = alpha·A·B + beta·C in float32 on the float16 matrix units of NVIDIA cards from Ampere on, from the halves that
// gemm_split_pack.cl wrote: high·high + high·low + low·high. It needs no edit of its PTX.
//
// A work-group computes a SIDE×SIDE tile, and each of its 8 warps 64 rows by 32 columns. Steps 16 deep arrive in STAGES
// slots of local memory by asynchronous copies. The matrix units truncate their sums, so each step's product is added
// to the total outside them.
//
// STAGES  slots, each with the high and low halves of A and then of B

#define ITEMS 256
#define STEP 16
#define PART_BYTES (SIDE * STEP * 2)
#define SLOT (4 * PART_BYTES)

// A line has two pieces in a step. Swapping them in every other four lines spreads eight lines over all the banks.
INLINE uint byte_of(int line, int piece) { return 16 * (2 * line + (piece ^ line / 4 % 2)); }

// Starts the copies of this item's piece of each part of a step, if there is such a step.
INLINE void fetch(uint slot, __global const uchar *a, __global const uchar *b, int step, int end) {
  const int line = get_local_id(0) / 2, piece = get_local_id(0) % 2;
  const long from = (long)(step / (DEEP / STEP)) * 2 * BLOCK_BYTES + 16 * piece_of(line, step % (DEEP / STEP) * 2 + piece);
  UNROLL for (int part = 0; part < 4; part++)
    if (step < end)
      __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                       ::"r"(slot + part * PART_BYTES + byte_of(line, piece)), "l"((part < 2 ? a : b) + from + part % 2 * BLOCK_BYTES) : "memory");
  __asm__ volatile("cp.async.commit_group;" ::: "memory");
}

// Loads four matrices of 8 lines by a piece. Each lane gives the address of one line.
INLINE void load_four(uint to[4], uint address) {
  __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                   : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3]) : "r"(address) : "memory");
}

// part += a·b, for 16 rows, 8 columns and a step.
INLINE void multiply(float part[4], const uint a[4], uint b_first, uint b_second) {
  __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                   : "+f"(part[0]), "+f"(part[1]), "+f"(part[2]), "+f"(part[3])
                   : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b_first), "r"(b_second));
}

__kernel GROUP(ITEMS) void gemm(PACKED_GEMM_ARGS) {
  __local uint4 memory[STAGES * SLOT / 16];
  const place at = place_of(get_group_id(0), size.x, size.y, SIDE, SIDE, form);
  if (outside(form, at.row, at.column, SIDE, SIDE)) return;
  const int item = get_local_id(0), lane = item % 32, top = item / 128 * 64, left = item / 32 % 4 * 32;
  const uint2 panels = panels_of(at, size, panels_a, panels_b);
  const bool refused = !may_split(panels, size.z, facts, margin);
  if (item == 0) plain[flag_of(at, size, SIDE)] = refused;
  if (refused) return;

  const long panel_bytes = (size.z + DEEP - 1) / DEEP * 2 * BLOCK_BYTES;
  __global const uchar *a = packed + panels.x * panel_bytes, *b = packed + panels.y * panel_bytes;
  const int2 steps = steps_of(at, form, size.z, STEP);
  const uint base = SHARED(memory);
  for (int i = 0; i < STAGES - 1; i++) fetch(base + i * SLOT, a, b, steps.x + i, steps.y);

  // A load brings 16 rows of one half of A, or 8 columns of both halves of B.
  const uint of_a = byte_of(top + lane % 16, lane / 16), of_b = (2 + lane / 16) * PART_BYTES + byte_of(left + lane % 8, lane / 8 % 2);
  uint reading = base, filling = base + (STAGES - 1) * SLOT;
  float sum[4][16] = {0};
  _Pragma("unroll 1") for (int step = steps.x; step < steps.y; step++) {
    __asm__ volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
    barrier(CLK_LOCAL_MEM_FENCE);
    fetch(filling, a, b, step + STAGES - 1, steps.y);
    uint columns[4][4];
    UNROLL for (int j = 0; j < 4; j++) load_four(columns[j], reading + of_b + byte_of(8 * j, 0));
    UNROLL for (int i = 0; i < 4; i++) {
      uint high[4], low[4];
      load_four(high, reading + of_a + byte_of(16 * i, 0));
      load_four(low, reading + of_a + byte_of(16 * i, 0) + PART_BYTES);
      float part[16] = {0};
      // The small terms go first, while truncation costs them little.
      UNROLL for (int j = 0; j < 4; j++) multiply(part + 4 * j, low, columns[j][0], columns[j][1]);
      UNROLL for (int j = 0; j < 4; j++) multiply(part + 4 * j, high, columns[j][2], columns[j][3]);
      UNROLL for (int j = 0; j < 4; j++) multiply(part + 4 * j, high, columns[j][0], columns[j][1]);
      UNROLL for (int j = 0; j < 16; j++) sum[i][j] += part[j];
    }
    filling = reading;
    reading = reading == base + (STAGES - 1) * SLOT ? base : reading + SLOT;
  }
  UNROLL for (int i = 0; i < 4; i++)
    finish_scaled(sum[i], 16, at, top + 16 * i, left, facts + (long)panels.x * SIDE, facts + (long)panels.y * SIDE, size, form, c, c_layout, alpha, beta);
}
