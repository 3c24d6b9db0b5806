// What the variants that cut numbers into narrower ones share: reading the operands, and the flags of tiles left out.
//
// A line is a row of A or a column of B, and a panel is SIDE lines. Their kernel `pack` gives each work-group a strip
// of STRIP lines, those of A first and then B's, and goes along it in stretches of PACKERS.

#define SIDE 128
#define PACKERS 256
#define STRIP 16
#define TEAM (PACKERS / STRIP)  // The items that work on one line.

// An operand's layout is (offset, line stride, k stride, batch stride). `panels_a` counts the panels of all of A.
#define PACK_ARGS                                                                                         \
  __global const real *restrict a, long4 a_layout, __global const real *restrict b, long4 b_layout,       \
      long4 size /* m, n, k */, uint panels_a, __global line_facts *facts, __global uint4 *packed, float margin

// Their kernel `gemm` marks in `plain` the squares of C, of side SIDE, that it must leave to another variant.
#define PACKED_GEMM_ARGS                                                                                  \
  __global uchar *packed, __global const line_facts *facts, __global uchar *plain, float margin, long4 size, \
      uint panels_a, uint panels_b, uint tiles, int form, __global real *c, long4 c_layout, real alpha, real beta

// A work-item's share of a strip, which starts at line `top` of `panel`.
typedef struct {
  __global const real *from;
  long jump, k_stride;
  share s;
  int lines, depth;
  uint panel, top;
} reader;

INLINE reader reader_of(__global const real *a, long4 a_layout, __global const real *b, long4 b_layout, long4 size, uint panels_a) {
  const uint panel = get_group_id(0) / (SIDE / STRIP), top = get_group_id(0) % (SIDE / STRIP) * STRIP;
  const bool is_b = panel >= panels_a;
  const long4 layout = is_b ? b_layout : a_layout;
  const long lines = is_b ? size.y : size.x;
  const uint per_matrix = (lines + SIDE - 1) / SIDE, own = is_b ? panel - panels_a : panel;
  const long first = (long)(own % per_matrix) * SIDE + top;
  const share s = share_of(get_local_id(0), PACKERS, STRIP, PACKERS, layout.y, layout.z);
  return (reader){(is_b ? b : a) + layout.x + (first + s.line) * layout.y + s.k * layout.z + own / per_matrix * layout.w,
                  s.line_step * layout.y + s.k_step * layout.z, layout.z, s, min(lines - first, (long)STRIP), size.z, panel, top};
}

// Loads the item's elements of the stretch from k on, with zeros past the edges.
INLINE void read_stretch(real values[STRIP], const reader *r, int k) {
  const int count = share_count(r->s, r->lines, min(r->depth - k, PACKERS));
  UNROLL for (int i = 0; i < STRIP; i++) values[i] = i < count ? r->from[k * r->k_stride + i * r->jump] : 0;
}

typedef union {
  real at[STRIP][PACKERS + 4];
  real4 fours[STRIP][PACKERS / 4 + 1];
} stretch;

INLINE void share_stretch(__local stretch *to, const real values[STRIP], share s) {
  UNROLL for (int i = 0; i < STRIP; i++) to->at[s.line + i * s.line_step][s.k + i * s.k_step] = values[i];
  barrier(CLK_LOCAL_MEM_FENCE);
}

// A packed block has 128 bytes of each of a panel's lines, in 8 pieces that are permuted by the line's number, as wgmma reads them.
#define BLOCK_BYTES (SIDE * 128)
INLINE int piece_of(int line, int piece) { return line * 8 + (piece ^ line) % 8; }

// The panels that a square of C multiplies. An operand that the whole batch shares is packed once.
INLINE uint2 panels_of(place at, long4 size, uint panels_a, uint panels_b) {
  const uint down = (size.x + SIDE - 1) / SIDE, across = (size.y + SIDE - 1) / SIDE;
  return (uint2)((at.matrix * down + (uint)(at.row / SIDE)) % panels_a,
                 panels_a + (at.matrix * across + (uint)(at.column / SIDE)) % panels_b);
}

INLINE int warp_max(int value) {
  __asm__ volatile("redux.sync.max.s32 %0, %0, -1;" : "+r"(value));
  return value;
}
