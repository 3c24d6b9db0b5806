// The substitution of substitute.cl for one right side, by one warp of an NVIDIA GPU, with no barrier.
//
// A lane owns every 32nd row. Each step divides one row, and a shuffle hands the result to the rows below.

#define WARP (PTX && SIDE % 32 == 0)
#if WARP
#define OWN (SIDE / 32)
#define AHEAD 8  // Columns that are read before the steps that need them.
#define ENTRY(panel, row, column) ((__local const scalar *)(panel))[(column) * PITCH * RUN + (row)]

INLINE scalar from_lane(scalar value, int lane) {
  const uint4 all = words_of(value);
  uint words[4] = {all.x, all.y, all.z, all.w};
  UNROLL for (int w = 0; w < WORDS; w++) __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(words[w]) : "r"(lane));
  return from_words((uint4)(words[0], words[1], words[2], words[3]));
}

INLINE void pivots_of(divisor pivots[OWN], __local const run *panel) {
  UNROLL for (int h = 0; h < OWN; h++) pivots[h] = divisor_of(ENTRY(panel, get_local_id(0) % 32 + 32 * h, get_local_id(0) % 32 + 32 * h));
}

// Reports whether all of x is finite. If not, going `quickly` may have been wrong: it divides in fewer steps,
// and lets x meet the zeros outside a band.
INLINE bool eliminate(bool quickly, scalar x[OWN], const scalar right[OWN], const divisor pivots[OWN], __local const run *panel, int rows, int depth) {
  const int lane = get_local_id(0), ahead = quickly ? AHEAD : 1;
  uint finite = 1;
  scalar rest[OWN];
  UNROLL for (int h = 0; h < OWN; h++) rest[h] = right[h], x[h] = 0;
  UNROLL for (int h = 0; h < OWN; h++) {
    _Pragma("unroll 1") for (int left = 0; left < min(rows - 32 * h, 32); left += ahead) {
      scalar weights[AHEAD][OWN];
      UNROLL for (int k = 0; k < AHEAD; k++) UNROLL for (int g = 0; g < OWN; g++)
        if (k < ahead && g >= h) weights[k][g] = ENTRY(panel, lane + 32 * g, 32 * h + left + k);
      UNROLL for (int k = 0; k < AHEAD; k++) {
        if (k >= ahead) continue;
        const scalar known = from_lane(quickly ? divide_quickly(rest[h], pivots[h]) : divide(rest[h], pivots[h]), left + k);
        if (lane == left + k) x[h] = known;
        UNROLL for (int g = 0; g < OWN; g++)
          if (g >= h && (quickly || lane + 32 * (g - h) - left - k <= depth)) rest[g] = mul_add(-weights[k][g], known, rest[g]);
      }
    }
    finite &= is_finite(x[h]);
  }
  __asm__ volatile("redux.sync.and.b32 %0, %0, -1;" : "+r"(finite));
  return finite;
}

INLINE void substitute_in_warp(scalar x[OWN], const scalar right[OWN], const divisor pivots[OWN], __local const run *panel, int rows, int depth) {
  if (!eliminate(true, x, right, pivots, panel, rows, depth)) eliminate(false, x, right, pivots, panel, rows, depth);
}
#endif
