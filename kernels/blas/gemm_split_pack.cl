// Prepares a float32 product for float16 matrix units, and finds the tiles of C that they must not compute.
//
// Each line (a row of A, or a column of B) is scaled by the power of two that puts its largest magnitude
// in [2^14, 2^15). Each element x then becomes two float16 values, high = round(x) and low = round(x - high).
// `pack` writes the halves and counts each line's elements by size, and `may_split` applies the rule.
// docs/accuracy.md derives the rule and its constants.
//
// A work-group takes STRIP lines, those of A first and then B's, and goes along them in stretches of PACKERS: once
// for their largest magnitudes, and once to split them.

#define SIDE 128
#define DEEP 64
#define HALF_BYTES (SIDE * DEEP * 2)  // The high, or the low, halves of a block.
#define PACKERS 256
#define STRIP 16
#define TEAM (PACKERS / STRIP)  // The items that work on one line.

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

// A work-item's share of a strip.
typedef struct {
  __global const float *from;
  long jump, k_stride;
  share s;
  int lines, depth;
} reader;

// Loads the item's elements of the stretch from k on, with zeros past the edges.
INLINE void read_stretch(float values[STRIP], const reader *r, int k) {
  const int count = share_count(r->s, r->lines, min(r->depth - k, PACKERS));
  UNROLL for (int i = 0; i < STRIP; i++) values[i] = i < count ? r->from[k * r->k_stride + i * r->jump] : 0;
}

typedef union {
  float at[STRIP][PACKERS + 4];
  float4 fours[STRIP][PACKERS / 4 + 1];
} stretch;

INLINE void share_stretch(__local stretch *to, const float values[STRIP], share s) {
  UNROLL for (int i = 0; i < STRIP; i++) to->at[s.line + i * s.line_step][s.k + i * s.k_step] = values[i];
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Combines a value of each item in a team, for all of them.
#define ACROSS_TEAM(operation, value)               \
  UNROLL for (int lanes = 1; lanes < TEAM; lanes *= 2) \
    __asm__ volatile("{.reg .b32 other; shfl.sync.bfly.b32 other, %0, %1, 31, -1; " operation ".u32 %0, %0, other;}" : "+r"(value) : "r"(lanes))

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

// Writes eight elements as a piece of each half, and returns in a byte each how many are non-zero, large and tiny.
INLINE uint split_piece(__global uint4 *to, float4 first, float4 second, float scale, float tiny) {
  float x[8] = {first.x, first.y, first.z, first.w, second.x, second.y, second.z, second.w};
  uint high[4], low[4], counts = 0;
  UNROLL for (int i = 0; i < 8; i++) {
    const bool non_zero = x[i] != 0;
    x[i] *= scale;
    if (non_zero) counts += fabs(x[i]) >= LARGE ? 0x101 : fabs(x[i]) < tiny ? 0x10001 : 1;
  }
  UNROLL for (int i = 0; i < 4; i++) {
    high[i] = two_halves(x[2 * i], x[2 * i + 1]);
    const float2 kept = two_floats(high[i]);
    low[i] = two_halves(x[2 * i] - kept.x, x[2 * i + 1] - kept.y);
  }
  to[0] = (uint4)(high[0], high[1], high[2], high[3]);
  to[HALF_BYTES / 16] = (uint4)(low[0], low[1], low[2], low[3]);
  return counts;
}

// An operand's layout is (offset, line stride, k stride, batch stride). `panels_a` counts all of A's runs of SIDE lines.
// Each block of SIDE lines by DEEP is written as wgmma reads it: a line is 128 bytes, whose 16-byte pieces are permuted
// by the line's number. A non-zero element is tiny if its scaled magnitude is below 2/slack.
__kernel GROUP(PACKERS) void pack(__global const float *restrict a, long4 a_layout, __global const float *restrict b, long4 b_layout,
                                  long4 size /* m, n, k */, uint panels_a, __global line_facts *facts, __global uint4 *halves, float slack) {
  __local stretch stretches[2];
  const uint item = get_local_id(0), panel = get_group_id(0) / (SIDE / STRIP), top = get_group_id(0) % (SIDE / STRIP) * STRIP;
  const bool is_b = panel >= panels_a;
  const long4 layout = is_b ? b_layout : a_layout;
  const long lines = is_b ? size.y : size.x;
  const uint per_matrix = (lines + SIDE - 1) / SIDE, own = is_b ? panel - panels_a : panel;
  const long first = (long)(own % per_matrix) * SIDE + top;
  const share s = share_of(item, PACKERS, STRIP, PACKERS, layout.y, layout.z);
  const reader r = {(is_b ? b : a) + layout.x + (first + s.line) * layout.y + s.k * layout.z + own / per_matrix * layout.w,
                    s.line_step * layout.y + s.k_step * layout.z, layout.z, s, min(lines - first, (long)STRIP), size.z};
  const int line = item / TEAM, lane = item % TEAM, last = (r.depth - 1) / PACKERS * PACKERS;

  float values[STRIP], most[STRIP] = {0};
  _Pragma("unroll 2") for (int k = 0; k <= last; k += PACKERS) {
    read_stretch(values, &r, k);
    UNROLL for (int i = 0; i < STRIP; i++) most[i] = as_float(max(as_uint(most[i]), as_uint(values[i]) & 0x7FFFFFFF));
  }
  share_stretch(&stretches[0], most, s);
  uint largest = 0;
  UNROLL for (int k = 0; k < PACKERS; k += TEAM) largest = max(largest, as_uint(stretches[0].at[line][k + lane]));
  ACROSS_TEAM("max", largest);

  // Going backwards starts with what is still in registers, and then in the cache.
  const float scale = power_of_two(TOP_EXPONENT - exponent_of(largest)), tiny = 2 / slack;
  const int steps = (r.depth + DEEP - 1) / DEEP;
  halves += (long)panel * steps * (2 * HALF_BYTES / 16) + (top + line) * 8 + (lane ^ line) % 8;
  uint counts[3] = {0};
  for (int k = last, side = 1; k >= 0; k -= PACKERS, side ^= 1) {
    share_stretch(&stretches[side], values, s);
    if (k > 0) read_stretch(values, &r, k - PACKERS);
    UNROLL for (int piece = lane; piece < lane + PACKERS / 8; piece += TEAM) {
      const int step = k / DEEP + piece / 8;
      __local const float4 *fours = &stretches[side].fours[line][2 * piece];
      const uint bytes = step < steps ? split_piece(halves + (long)step * (2 * HALF_BYTES / 16), fours[0], fours[1], scale, tiny) : 0;
      UNROLL for (int i = 0; i < 3; i++) counts[i] += bytes >> 8 * i & 255;
    }
  }
  UNROLL for (int i = 0; i < 3; i++) ACROSS_TEAM("add", counts[i]);
  if (lane == 0)
    facts[(long)panel * SIDE + top + line] = (line_facts){counts[0] | (ulong)counts[1] << COUNT_BITS | (ulong)counts[2] << 2 * COUNT_BITS, largest};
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
    const line_facts f = lines[32 * i + get_local_id(0) % 32];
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
INLINE bool may_split(place at, long4 size, uint panels_a, uint panels_b, __global const line_facts *facts, float slack) {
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
  return finite && no_overflow && scalable && full && accurate;
}
