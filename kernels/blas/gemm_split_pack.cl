// Prepares a float32 product for float16 matrix units, and finds the tiles of C that they must not compute.
//
// Each line (a row of A, or a column of B) is scaled by the power of two that puts its largest magnitude
// in [2^14, 2^15). Each element x then becomes two float16 values, high = round(x) and low = round(x - high).
// `pack` writes the halves and counts each line's elements by size, and `may_split` applies the rule.
// docs/accuracy.md derives the rule and its constants.
//
// `pack` goes along a strip twice: once for its lines' largest magnitudes, and once to split them.

#define DEEP 64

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
  to[BLOCK_BYTES / 16] = (uint4)(low[0], low[1], low[2], low[3]);
  return counts;
}

// A panel is written as a block of high halves and one of low halves for each DEEP along k. `margin` is the slack:
// the roundoffs that the bound has left for scaling's losses. A non-zero element is tiny if it is scaled to less than 2/slack.
__kernel GROUP(PACKERS) void pack(PACK_ARGS) {
  __local stretch stretches[2];
  const reader r = reader_of(a, a_layout, b, b_layout, size, panels_a);
  const uint item = get_local_id(0);
  const int line = item / TEAM, lane = item % TEAM, last = (r.depth - 1) / PACKERS * PACKERS;

  float values[STRIP], most[STRIP] = {0};
  _Pragma("unroll 2") for (int k = 0; k <= last; k += PACKERS) {
    read_stretch(values, &r, k);
    UNROLL for (int i = 0; i < STRIP; i++) most[i] = as_float(max(as_uint(most[i]), as_uint(values[i]) & 0x7FFFFFFF));
  }
  share_stretch(&stretches[0], most, r.s);
  uint largest = 0;
  UNROLL for (int k = 0; k < PACKERS; k += TEAM) largest = max(largest, as_uint(stretches[0].at[line][k + lane]));
  ACROSS_TEAM("max", largest);

  // Going backwards starts with what is still in registers, and then in the cache.
  const float scale = power_of_two(TOP_EXPONENT - exponent_of(largest)), tiny = 2 / margin;
  const int steps = (r.depth + DEEP - 1) / DEEP;
  packed += (long)r.panel * steps * (2 * BLOCK_BYTES / 16) + piece_of(r.top + line, lane % 8);
  uint counts[3] = {0};
  for (int k = last, side = 1; k >= 0; k -= PACKERS, side ^= 1) {
    share_stretch(&stretches[side], values, r.s);
    if (k > 0) read_stretch(values, &r, k - PACKERS);
    UNROLL for (int piece = lane; piece < lane + PACKERS / 8; piece += TEAM) {
      const int step = k / DEEP + piece / 8;
      __local const float4 *fours = &stretches[side].fours[line][2 * piece];
      const uint bytes = step < steps ? split_piece(packed + (long)step * (2 * BLOCK_BYTES / 16), fours[0], fours[1], scale, tiny) : 0;
      UNROLL for (int i = 0; i < 3; i++) counts[i] += bytes >> 8 * i & 255;
    }
  }
  UNROLL for (int i = 0; i < 3; i++) ACROSS_TEAM("add", counts[i]);
  if (lane == 0)
    facts[(long)r.panel * SIDE + r.top + line] = (line_facts){counts[0] | (ulong)counts[1] << COUNT_BITS | (ulong)counts[2] << 2 * COUNT_BITS, largest};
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

// One warp judges one tile.
INLINE bool may_split(uint2 panels, int k, __global const line_facts *facts, float slack) {
  const panel_facts a = worst_of(facts + (long)panels.x * SIDE), b = worst_of(facts + (long)panels.y * SIDE);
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

// The steps [x, y) along k, each `deep`, that a tile needs.
INLINE int2 steps_of(place at, int form, long k, int deep) {
  const long2 reach = reach_of(form, at.row, at.column, SIDE, SIDE, k);
  return (int2)((int)reach.x / deep, ((int)reach.y + deep - 1) / deep);
}

// Undoes the scaling of a warp's sums, and finishes them. They are 16 rows of a tile from `top`, by 2·count columns from `left`.
// An item holds two rows, 8 apart, and two columns in every 8.
INLINE void finish_scaled(float *sum, int count, place at, int top, int left, __global const line_facts *of_rows, __global const line_facts *of_columns,
                          long4 size, int form, __global float *c, long4 c_layout, float alpha, float beta) {
  const int row = top + (int)get_local_id(0) % 32 / 4, column = left + (int)get_local_id(0) % 4 * 2;
  const int rows = min(size.x - at.row, (long)SIDE) - row, columns = min(size.y - at.column, (long)SIDE) - column;
  of_rows += row;
  of_columns += column;
  const float unscale[2] = {unscale_of(of_rows[0]), unscale_of(of_rows[8])};
  UNROLL for (int i = 0; i < count; i++) sum[i] *= unscale[i / 2 % 2] * unscale_of(of_columns[i / 4 * 8 + i % 2]);
  c += c_layout.x + (at.row + row) * c_layout.y + (at.column + column) * c_layout.z + at.matrix * c_layout.w;
  const int2 kept[2] = {columns_of(form, at.row + row, at.column + column, rows > 0 ? columns : 0),
                        columns_of(form, at.row + row + 8, at.column + column, rows > 8 ? columns : 0)};
  UNROLL for (int i = 0; i < count; i += 2) {
    const int down = i / 2 % 2 * 8, across = i / 4 * 8;
    finish_pair(c + down * c_layout.y + across * c_layout.z, c_layout.z, kept[down / 8] - across, sum[i], sum[i + 1], alpha, beta);
  }
}
