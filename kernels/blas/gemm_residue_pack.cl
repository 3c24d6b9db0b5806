// Turns a float64 product into products of bytes, and their results back, by the Chinese remainder theorem.
//
// Each line is scaled by the power of two that puts its 2-norm in [2^57, 2^58), and rounded to integers. A sum of their
// products is then less than half the product of the moduli, so its remainders determine it. `pack` writes each integer's
// remainders, and counts each line's large elements for `may_round`. docs/accuracy.md derives the rule.
//
// MODULI, MODULUS_ROWS, ALL_MODULI and PER_ALL_MODULI come from gemm_residue.go.

#define DEEP 128
#define NORM_EXPONENT 58
#define LIMB 0x1p40  // The base in which long numbers are written, lowest place first.

typedef struct {
  uint value, inverse;  // The second is 2^39/value, rounded up.
  uint places[2];       // The remainder of each power of 256, in a byte.
  uint offset;          // That of -2^60.
  double weight[3];     // The number whose remainder is 1 for this modulus, and 0 for the others.
} modulus;

__constant modulus moduli[MODULI] = {MODULUS_ROWS};

typedef struct {
  int shift;  // The exponent of the scale.
  int large;  // The count of large elements: k for a line of zeros, and -k for one that cannot be scaled.
} line_facts;

INLINE double power_of_two(int exponent) { return as_double((long)(exponent + 1023) << 52); }

// x is less than 2^31.
INLINE uint remainder_of(uint x, uint value, uint inverse) { return x - value * (mul_hi(x, inverse) >> 7); }

INLINE uint dot_bytes(uint x, uint y, uint sum) {
  __asm__("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(x), "r"(y));
  return sum;
}

INLINE uint4 sixteen_bytes(const uint x[16]) {
  uint words[4];
  UNROLL for (int i = 0; i < 4; i++) words[i] = x[4 * i] + (x[4 * i + 1] << 8) + (x[4 * i + 2] << 16) + (x[4 * i + 3] << 24);
  return (uint4)(words[0], words[1], words[2], words[3]);
}

// Adds up a value of each item in a team, for all of them. Every item of the group calls it.
INLINE double team_sum(__local stretch *through, double value) {
  __local double *line = through->at[get_local_id(0) / TEAM];
  barrier(CLK_LOCAL_MEM_FENCE);
  line[get_local_id(0) % TEAM] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  double sum = 0;
  UNROLL for (int i = 0; i < TEAM; i++) sum += line[i];
  return sum;
}

// A panel is written as its blocks along k for each modulus in turn. The order of k within a block is one that suits the banks.
__kernel GROUP(PACKERS) void pack(PACK_ARGS) {
  __local stretch shared;
  const reader r = reader_of(a, a_layout, b, b_layout, size, panels_a);
  const int line = get_local_id(0) / TEAM, lane = get_local_id(0) % TEAM, last = (r.depth - 1) / PACKERS * PACKERS;

  double values[STRIP], squares[STRIP] = {0}, mine = 0;
  _Pragma("unroll 1") for (int k = 0; k <= last; k += PACKERS) {
    read_stretch(values, &r, k);
    UNROLL for (int i = 0; i < STRIP; i++) squares[i] += values[i] * values[i];
  }
  share_stretch(&shared, squares, r.s);
  UNROLL for (int k = 0; k < PACKERS; k += TEAM) mine += shared.at[line][k + lane];
  const double total = team_sum(&shared, mine);
  const bool scalable = total >= 0x1p-800 && total <= 0x1p800;
  const int shift = scalable ? NORM_EXPONENT - 1 - (((int)(as_long(total) >> 52) - 1023) >> 1) : 0;
  const double scale = power_of_two(shift), threshold = power_of_two(NORM_EXPONENT - 4) / sqrt((double)r.depth);

  // Going backwards starts with what is still in the cache.
  const int steps = (r.depth + DEEP - 1) / DEEP;
  packed += (long)r.panel * MODULI * steps * (BLOCK_BYTES / 16) + piece_of(r.top + line, lane % 8);
  int large = 0, non_zero = 0;
  _Pragma("unroll 1") for (int k = last; k >= 0; k -= PACKERS) {
    read_stretch(values, &r, k);
    barrier(CLK_LOCAL_MEM_FENCE);
    share_stretch(&shared, values, r.s);
    uint2 integers[16];
    UNROLL for (int i = 0; i < 16; i++) {
      const double x = shared.at[line][lane / 8 * DEEP + lane % 8 + 8 * i];
      non_zero |= x != 0;
      large += fabs(x * scale) >= threshold;
      integers[i] = as_uint2(convert_long_rte(scalable ? x * scale : 0) + (1L << 60));
    }
    const int step = k / DEEP + lane / 8;
    _Pragma("unroll 1") for (int m = 0; m < MODULI; m++) {
      const modulus by = moduli[m];
      uint bytes[16];
      UNROLL for (int i = 0; i < 16; i++)
        bytes[i] = remainder_of(dot_bytes(integers[i].x, by.places[0], dot_bytes(integers[i].y, by.places[1], by.offset)), by.value, by.inverse);
      if (step < steps) packed[(m * steps + step) * (BLOCK_BYTES / 16)] = sixteen_bytes(bytes);
    }
  }
  const int count = team_sum(&shared, scalable ? large : non_zero);
  if (lane == 0) facts[(long)r.panel * SIDE + r.top + line] = (line_facts){shift, scalable ? count : count ? -r.depth : r.depth};
}

INLINE int fewest_large(__global const line_facts *lines) {
  int fewest = INT_MAX;
  UNROLL for (int i = 0; i < SIDE / 32; i++) fewest = min(fewest, lines[32 * i + get_local_id(0) % 32].large);
  return -warp_max(-fewest);
}

// One warp judges one square of C. Large elements must meet in at least `pairs` places.
INLINE bool may_round(uint2 panels, int k, __global const line_facts *facts, float pairs) {
  return fewest_large(facts + (long)panels.x * SIDE) + fewest_large(facts + (long)panels.y * SIDE) - k >= pairs;
}

// The integer nearest to zero whose remainders are the given byte of these words. It is exact if a double can hold it.
INLINE double from_remainders(const uint words[MODULI], int byte) {
  const double all[3] = {ALL_MODULI};
  double limbs[3] = {0};
  UNROLL for (int m = 0; m < MODULI; m++) {
    const double remainder = as_double((uint2)(words[m] >> 8 * byte & 255, 0x43300000)) - 0x1p52;  // Quicker than a conversion.
    UNROLL for (int i = 0; i < 3; i++) limbs[i] += remainder * moduli[m].weight[i];
  }
  const double wraps = rint((limbs[2] * LIMB + limbs[1]) * (LIMB * PER_ALL_MODULI));
  UNROLL for (int i = 0; i < 3; i++) limbs[i] -= wraps * all[i];
  const double carry = rint(limbs[0] * (1 / LIMB));
  return (limbs[2] * LIMB + (limbs[1] + carry)) * LIMB + (limbs[0] - carry * LIMB);
}
