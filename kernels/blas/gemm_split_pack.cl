// Prepares a float32 product for float16 matrix units, and finds the tiles of C that they must not compute.
//
// Each line (a row of A, or a column of B) is scaled by the power of two that puts its largest magnitude
// in [2^14, 2^15). Each element x then becomes two float16 values, high = round(x) and low = round(x - high).
// `measure` finds the largest magnitudes, `split` writes the halves and counts each line's elements by
// size, and `judge` applies the rule. docs/accuracy.md derives the rule and its constants.
//
// In `measure` and `split` a work-group takes a block of SIDE lines by DEEP along k: those of A first, then B's.

#define SIDE 128
#define DEEP 64
#define HALF_BYTES (SIDE * DEEP * 2)  // The high, or the low, halves of a block.
#define PACKERS 256

#define TOP_EXPONENT 14
#define LARGE 64.0f   // A scaled magnitude that counts towards the lower bound on |A||B|.
#define COUNT_BITS 21

typedef struct {
  ulong counts;  // Of non-zero, large and tiny elements, COUNT_BITS each.
  uint largest;  // The bits of the largest magnitude. Those of Inf and NaN compare higher still.
} line_facts;

INLINE int exponent_of(uint bits) { return (int)(bits >> 23) - 127; }
INLINE float power_of_two(int exponent) { return as_float((clamp(exponent, -126, 127) + 127) << 23); }
INLINE float unscale_of(line_facts f) { return power_of_two(exponent_of(f.largest) - TOP_EXPONENT); }

// An operand's layout is (offset, line stride, k stride, batch stride). `panels_a` counts all of A's runs of SIDE lines.
#define PACK_ARGS                                                                                  \
  __global const float *restrict a, long4 a_layout, __global const float *restrict b, long4 b_layout, \
      long4 size /* m, n, k */, uint panels_a, __global line_facts *facts

// Reads a block into local memory, with zeros past the edges, and returns the number of its panel.
INLINE uint read_block(__local float block[SIDE][DEEP + 1], uint number, PACK_ARGS) {
  const uint steps = (size.z + DEEP - 1) / DEEP, panel = number / steps, is_b = panel >= panels_a;
  const long4 layout = is_b ? b_layout : a_layout;
  const long lines = is_b ? size.y : size.x, k = (long)(number % steps) * DEEP;
  const uint per_matrix = (lines + SIDE - 1) / SIDE, own = is_b ? panel - panels_a : panel;
  const long line = (long)(own % per_matrix) * SIDE;
  const share s = share_of(get_local_id(0), PACKERS, SIDE, DEEP, layout.y, layout.z);
  const int count = share_count(s, min(lines - line, (long)SIDE), min(size.z - k, (long)DEEP));
  const long jump = s.line_step * layout.y + s.k_step * layout.z;
  __global const float *from =
      (is_b ? b : a) + layout.x + (line + s.line) * layout.y + (k + s.k) * layout.z + own / per_matrix * layout.w;
  float values[SIDE * DEEP / PACKERS];
  UNROLL for (int i = 0; i < SIDE * DEEP / PACKERS; i++) values[i] = i < count ? from[i * jump] : 0;
  UNROLL for (int i = 0; i < SIDE * DEEP / PACKERS; i++) block[s.line + i * s.line_step][s.k + i * s.k_step] = values[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  return panel;
}

__kernel GROUP(PACKERS) void measure(PACK_ARGS) {
  __local float block[SIDE][DEEP + 1];
  // Going backwards leaves in the cache the blocks that `split` starts with.
  const uint panel = read_block(block, get_num_groups(0) - 1 - get_group_id(0), a, a_layout, b, b_layout, size, panels_a, facts);
  const int line = get_local_id(0);
  if (line >= SIDE) return;
  uint largest = 0;
  UNROLL for (int k = 0; k < DEEP; k++) largest = max(largest, as_uint(block[line][k]) & 0x7FFFFFFF);
  atomic_max(&facts[(long)panel * SIDE + line].largest, largest);
}

INLINE uint two_halves(float first, float second) {
  uint halves;
  __asm__("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(halves) : "f"(first), "f"(second));
  return halves;
}

INLINE float2 two_floats(uint halves) {
  float first, second;
  __asm__("{.reg .f16 x, y; mov.b32 {x, y}, %2; cvt.f32.f16 %0, x; cvt.f32.f16 %1, y;}" : "=f"(first), "=f"(second) : "r"(halves));
  return (float2)(first, second);
}

// Writes each block as wgmma reads it: a line is 128 bytes, whose 16-byte pieces are permuted by the line's number.
// A non-zero element is tiny if its scaled magnitude is below 2/slack.
__kernel GROUP(PACKERS) void split(PACK_ARGS, __global uint4 *halves, float slack) {
  __local float block[SIDE][DEEP + 1];
  const uint panel = read_block(block, get_group_id(0), a, a_layout, b, b_layout, size, panels_a, facts);
  const int piece = get_local_id(0) % 8;
  const float tiny = 2 / slack;
  halves += get_group_id(0) * (2 * HALF_BYTES / 16);
  facts += (long)panel * SIDE;
  UNROLL for (int pass = 0; pass < SIDE * 8 / PACKERS; pass++) {
    const int line = pass * (PACKERS / 8) + get_local_id(0) / 8;
    const float scale = power_of_two(TOP_EXPONENT - exponent_of(facts[line].largest));
    uint high[4], low[4], counts = 0;
    float x[8];
    UNROLL for (int i = 0; i < 8; i++) {
      const float original = block[line][8 * piece + i];
      x[i] = original * scale;
      if (original != 0) counts += fabs(x[i]) >= LARGE ? 0x101 : fabs(x[i]) < tiny ? 0x10001 : 1;
    }
    UNROLL for (int i = 0; i < 4; i++) {
      high[i] = two_halves(x[2 * i], x[2 * i + 1]);
      const float2 kept = two_floats(high[i]);
      low[i] = two_halves(x[2 * i] - kept.x, x[2 * i + 1] - kept.y);
    }
    const int to = line * 8 + (piece ^ line % 8);
    halves[to] = (uint4)(high[0], high[1], high[2], high[3]);
    halves[to + HALF_BYTES / 16] = (uint4)(low[0], low[1], low[2], low[3]);
    UNROLL for (int lanes = 1; lanes < 8; lanes *= 2)
      __asm__ volatile("{.reg .b32 other; shfl.sync.bfly.b32 other, %0, %1, 31, -1; add.u32 %0, %0, other;}" : "+r"(counts) : "r"(lanes));
    const ulong wide = (counts & 255) | (ulong)(counts >> 8 & 255) << COUNT_BITS | (ulong)(counts >> 16) << 2 * COUNT_BITS;
    if (piece == 0) __asm__ volatile("red.global.add.u64 [%0], %1;" ::"l"(&facts[line].counts), "l"(wide) : "memory");
  }
}

// The panels that a tile of C multiplies. An operand that the whole batch shares is packed once.
INLINE uint2 panels_of(place at, long4 size, uint panels_a, uint panels_b) {
  const uint down = (size.x + SIDE - 1) / SIDE, across = (size.y + SIDE - 1) / SIDE;
  return (uint2)((at.matrix * down + (uint)(at.row / SIDE)) % panels_a,
                 panels_a + (at.matrix * across + (uint)(at.column / SIDE)) % panels_b);
}

// The index of a tile's flag in `plain`, as the portable kernel reads it.
INLINE long flag_of(place at, long4 size) {
  return (at.matrix * ((size.x + SIDE - 1) / SIDE) + at.row / SIDE) * ((size.y + SIDE - 1) / SIDE) + at.column / SIDE;
}

INLINE int warp_max(int value) {
  __asm__ volatile("redux.sync.max.s32 %0, %0, -1;" : "+r"(value));
  return value;
}

// The worst of a panel's lines. Lines of zeros give exact zeros, and do not count.
typedef struct {
  int highest, lowest;  // Exponents of the largest magnitudes.
  int non_zero, large, tiny;
} panel_facts;

INLINE panel_facts worst_of(__global const line_facts *lines) {
  const int all = (1 << COUNT_BITS) - 1;
  panel_facts p = {-127, 127, all, all, 0};
  UNROLL for (int i = 0; i < SIDE / 32; i++) {
    const line_facts f = lines[32 * i + get_local_id(0)];
    if (f.largest == 0) continue;
    p.highest = max(p.highest, exponent_of(f.largest));
    p.lowest = min(p.lowest, exponent_of(f.largest));
    p.non_zero = min(p.non_zero, (int)f.counts & all);
    p.large = min(p.large, (int)(f.counts >> COUNT_BITS) & all);
    p.tiny = max(p.tiny, (int)(f.counts >> 2 * COUNT_BITS));
  }
  return (panel_facts){warp_max(p.highest), -warp_max(-p.lowest), -warp_max(-p.non_zero), -warp_max(-p.large), warp_max(p.tiny)};
}

// One warp judges one tile. `slack` is the number of roundoffs that the bound has left for scaling's losses.
__kernel GROUP(32) void judge(long4 size, uint panels_a, uint panels_b, __global const line_facts *facts, float slack,
                              __global uchar *plain) {
  const place at = place_of(get_group_id(0), size.x, size.y, SIDE, SIDE, 0);
  const uint2 panels = panels_of(at, size, panels_a, panels_b);
  const panel_facts a = worst_of(facts + (long)panels.x * SIDE), b = worst_of(facts + (long)panels.y * SIDE);
  const int k = size.z;
  const bool finite = max(a.highest, b.highest) < 128;
  const bool no_overflow = a.highest + b.highest + 2 + (32 - clz(k)) < 128;
  const bool scalable = min(a.lowest, b.lowest) - TOP_EXPONENT >= -126 && a.lowest + b.lowest - 2 * TOP_EXPONENT >= -126;
  // A diagonal or permutation matrix has one non-zero in a line, or two if it is complex.
  const bool full = min(a.non_zero, b.non_zero) > 2;
  // A tiny element is off by up to 2^-25, times a partner below 2^15. Large elements meet in at least `pairs` places.
  const float pairs = max(a.large + b.large - k, 0);
  const bool accurate = (a.tiny + b.tiny) * 0x1p-10f <= slack / 2 * 0x1p-24f * pairs * (LARGE * LARGE);
  if (get_local_id(0) == 0) plain[flag_of(at, size)] = !(finite && no_overflow && scalable && full && accurate);
}
