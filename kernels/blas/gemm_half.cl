// C = alpha·A·B + beta·C for 16-bit A and B on Hopper's matrix units, with sums in float32.
//
// A work-group takes 128×256 tiles in turn. The tensor copy engine brings 64×64 boxes of A and B as they are
// stored, with zeros past their edges, and two warpgroups each multiply half the rows.
// An operand has one stride of 1. Its offset and other strides are multiples of 8, and not negative.
//
// STAGES              slots, each with two boxes of A and four of B
// BRAIN               1 for bfloat16, 0 for float16
// A_ACROSS, B_ACROSS  1 if the operand's stride of 1 goes across its lines, and 0 if along k
// WIDE                1 if C is float32

#define HEIGHT 128
#define WIDTH 256
#define BOX 64
#define BOX_BYTES (BOX * BOX * 2)
#define SLOT ((HEIGHT + WIDTH) / BOX * BOX_BYTES)
#define MAP_BYTES 128

#if BRAIN
#define HALF "bf16"
#else
#define HALF "f16"
#endif

#define SET(field, operands, constraint, value) \
  __asm__ volatile(SM90A("tensormap.replace.tile." field " [%0], " operands ";")::"r"(map), constraint(value) : "memory")
#define SET_WORD(field, operands, value) SET(field ".shared::cta.b1024.b32", operands, "r", (uint)(value))
#define SET_CODE(field, value) SET(field ".shared::cta.b1024.b32", "%1", "n", value)
#define SET_LONG(field, operands, value) SET(field ".shared::cta.b1024.b64", operands, "l", (ulong)(value))

// One warp writes the copy engine's map of an operand, by way of local memory. OpenCL has no host call for that.
// The layout is (offset, line stride, k stride, batch stride).
INLINE void write_map(__global uchar *to, __local uint *draft, __global const ushort *x, long4 layout, long lines, long k, uint matrices, bool across) {
  const uint map = SHARED(draft), lane = get_local_id(0) % 32;
  draft[lane] = 0;
  __asm__ volatile("bar.warp.sync -1;" ::: "memory");
  if (lane == 0) {
    SET_LONG("global_address", "%1", x + layout.x);
    SET_WORD("rank", "%1", 2);  // One less than the axes.
    SET_WORD("box_dim", "0, %1", BOX);
    SET_WORD("box_dim", "1, %1", BOX);
    SET_WORD("box_dim", "2, %1", 1);
    SET_WORD("global_dim", "0, %1", across ? lines : k);
    SET_WORD("global_dim", "1, %1", across ? k : lines);
    SET_WORD("global_dim", "2, %1", layout.w ? matrices : 1);
    SET_LONG("global_stride", "0, %1", 2 * (across ? layout.z : layout.y));
    SET_LONG("global_stride", "1, %1", 2 * max(layout.w, 8L));
    SET_WORD("element_stride", "0, %1", 1);
    SET_WORD("element_stride", "1, %1", 1);
    SET_WORD("element_stride", "2, %1", 1);
    SET_CODE("elemtype", 1);      // 16 bits.
    SET_CODE("swizzle_mode", 3);  // In runs of 128 bytes.
  }
  __asm__ volatile("bar.warp.sync -1;"
                   "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;"
                   "fence.proxy.tensormap::generic.acquire.gpu [%0], 128; cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;"
                   "bar.warp.sync -1;" ::"l"(to), "r"(map) : "memory");
}

INLINE void copy_box(uint to, __global const uchar *map, int line, int k, int matrix, bool across, uint signal) {
  __asm__ volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4}], [%5];"
                   ::"r"(to), "l"(map), "r"(across ? line : k), "r"(across ? k : line), "r"(matrix), "r"(signal) : "memory");
}

#define SUMS SIXTY_FOUR(sum, 0), SIXTY_FOUR(sum, 64)

// sum += a·b, for 64 rows, 256 columns and 16 along k.
#define WGMMA(a, b)                                                                                                                 \
  __asm__ volatile(SM90A("wgmma.mma_async.sync.aligned.m64n256k16.f32." HALF "." HALF " {" FIRST_128 "}, %128, %129, 1, 1, 1, %130, %131;") \
                   : SUMS : "l"(a), "l"(b), "n"(A_ACROSS), "n"(B_ACROSS))

// How far a description moves for 16 along k.
#define ADVANCE(across) ((across) ? 16 * BOX * 2 / 16 : 2)

#define MULTIPLY(slot)                                                                                                            \
  const ulong of_a = describe(slot + item / 128 * BOX_BYTES, BOX_BYTES), of_b = describe(slot + HEIGHT / BOX * BOX_BYTES, BOX_BYTES); \
  UNROLL for (int i = 0; i < BOX / 16; i++) WGMMA(of_a + i * ADVANCE(A_ACROSS), of_b + i * ADVANCE(B_ACROSS))

#if WIDE
typedef float result;
typedef float2 pair;
INLINE float2 widened(pair p) { return p; }
INLINE pair shortened(float2 p) { return p; }
#else
typedef ushort result;
typedef ushort2 pair;
INLINE float2 widened(pair p) {
  float first, second;
  __asm__("cvt.f32." HALF " %0, %2; cvt.f32." HALF " %1, %3;" : "=f"(first), "=f"(second) : "h"(p.x), "h"(p.y));
  return (float2)(first, second);
}
INLINE pair shortened(float2 p) {
  uint both;
  __asm__("cvt.rn." HALF "x2.f32 %0, %2, %1;" : "=r"(both) : "f"(p.x), "f"(p.y));
  return as_ushort2(both);
}
#endif

// Stores an item's sums: those of two rows, 8 apart, at two columns in every 8.
INLINE void finish_tile(bool whole, const float sum[128], __global result *c, long4 layout, int rows, int columns, float alpha, float beta) {
  UNROLL for (int i = 0; i < 128; i += 2) {
    const int down = i / 2 % 2 * 8, across = i / 4 * 8, room = down < rows ? columns - across : 0;
    __global result *to = c + down * layout.y + across * (whole ? 1 : layout.z);
    pair p = 0;
    if (whole && beta != 0) p = *(__global pair *)to;
    if (!whole && beta != 0) p = (pair)(room > 0 ? to[0] : 0, room > 1 ? to[layout.z] : 0);
    p = shortened(alpha * (float2)(sum[i], sum[i + 1]) + (beta != 0 ? beta * widened(p) : (float2)0));
    if (whole) *(__global pair *)to = p;
    if (!whole && room > 0) to[0] = p.x;
    if (!whole && room > 1) to[layout.z] = p.y;
  }
}

// `maps` has room for two in each group. B's layout is that of its transpose.
__kernel GROUP(MULTIPLIERS + 32) void gemm(__global const ushort *a, long4 a_layout, __global const ushort *b, long4 b_layout,
                                           __global result *c, long4 c_layout, long4 size, uint matrices, uint tiles,
                                           float alpha, float beta, __global uchar *maps) {
  WIDE_LOCAL(uchar, memory);
  const uint slots = SHARED(memory), filled = slots + STAGES * SLOT + MAP_BYTES, emptied = filled + 8 * STAGES;
  const int item = get_local_id(0), depth = size.z;
  start_ring(filled, emptied);
  turn t = {0, 0};

  if (item >= MULTIPLIERS) {
    __global uchar *map_a = maps + get_group_id(0) * 2 * MAP_BYTES, *map_b = map_a + MAP_BYTES;
    write_map(map_a, (__local uint *)(memory + STAGES * SLOT), a, a_layout, size.x, depth, matrices, A_ACROSS);
    write_map(map_b, (__local uint *)(memory + STAGES * SLOT), b, b_layout, size.y, depth, matrices, B_ACROSS);
    for (uint tile = get_group_id(0); item == MULTIPLIERS && tile < tiles; tile += get_num_groups(0)) {
      const place at = place_of(tile, size.x, size.y, HEIGHT, WIDTH, 0);
      for (int k = 0; k < depth; k += BOX, t = next_turn(t)) {
        const uint slot = slots + t.slot * SLOT, signal = claim(filled, emptied, t, SLOT);
        UNROLL for (int line = 0; line < HEIGHT; line += BOX)
          copy_box(slot + line / BOX * BOX_BYTES, map_a, at.row + line, k, a_layout.w ? at.matrix : 0, A_ACROSS, signal);
        UNROLL for (int line = 0; line < WIDTH; line += BOX)
          copy_box(slot + (HEIGHT + line) / BOX * BOX_BYTES, map_b, at.column + line, k, b_layout.w ? at.matrix : 0, B_ACROSS, signal);
      }
    }
    return;
  }

  for (uint tile = get_group_id(0); tile < tiles; tile += get_num_groups(0)) {
    float sum[128] = {0};
    MULTIPLY_BLOCKS((depth + BOX - 1) / BOX);

    const place at = place_of(tile, size.x, size.y, HEIGHT, WIDTH, 0);
    const int row = item / 32 * 16 + item % 32 / 4, column = item % 4 * 2;
    const int rows = min(size.x - at.row, (long)HEIGHT), columns = min(size.y - at.column, (long)WIDTH);
    __global result *out = c + c_layout.x + (at.row + row) * c_layout.y + (at.column + column) * c_layout.z + at.matrix * c_layout.w;
    const bool whole = rows == HEIGHT && columns == WIDTH && c_layout.z == 1 && (c_layout.x | c_layout.y | c_layout.w) % 2 == 0;
    if (whole && beta == 0) finish_tile(true, sum, out, c_layout, rows, columns, alpha, 0);
    else if (whole) finish_tile(true, sum, out, c_layout, rows, columns, alpha, beta);
    else finish_tile(false, sum, out, c_layout, rows - row, columns - column, alpha, beta);
  }
}
