// C = alpha·A·B + beta·C on a CPU runtime, for any strides.
//
// A work-group is one item on one core. It takes tiles of C by ticket, and computes each alone: it packs
// a block of B that stays in the level 2 cache, then runs panels of MR rows of A along it, with an
// MR×(NV vectors) patch of sums in registers. A complex product is the real one of twice the width and
// depth that packing B as blocks [x y; -y x] gives. Sizes below count reals.
//
// MR, NV  the patch: rows, and vectors in a row
// KC      the depth of a block, a multiple of WIDTH
// MC      rows of A packed at a time, a multiple of MR

#define NR (NV * WIDTH)
#define LINE (64 / (int)sizeof(real))
#define PITCH (KC + LINE)  // The extra line keeps a panel's rows in different cache sets.

// Packs rows PITCH apart, and fills the last panel with zeros.
INLINE void pack_a(__global real *to, __global const scalar *a, long4 layout, int rows, int deep, int conjugate) {
  __global scalar *out = (__global scalar *)to;
  if (layout.z == 1 && !conjugate) {
    for (int i = 0; i < rows; i++) {
      __global const scalar *row = a + i * layout.y;
      const int whole = deep * PARTS / WIDTH;
      for (int v = 0; v < whole; v++) ((__global vec *)(to + i * PITCH))[v] = ((__global const loose_vec *)row)[v];
      for (int k = whole * PACK; k < deep; k++) out[i * (PITCH / PARTS) + k] = row[k];
    }
  } else {
    int k = 0;
    for (; layout.y == 1 && rows >= PACK && k + PACK <= deep; k += PACK)
      for (int top = 0; top < rows; top += PACK) {
        const int i = min(top, rows - PACK);
        vec square[PACK];
        get_turned(square, a + i + k * layout.z, layout.z);
        UNROLL for (int r = 0; r < PACK; r++) *(__global vec *)(to + (i + r) * PITCH + k * PARTS) = conj_vec(conjugate, square[r]);
      }
    for (; k + 8 <= deep; k += 8)
      for (int i = 0; i < rows; i++)
        UNROLL for (int l = k; l < k + 8; l++) out[i * (PITCH / PARTS) + l] = conj_if(conjugate, a[i * layout.y + l * layout.z]);
    for (; k < deep; k++)
      for (int i = 0; i < rows; i++) out[i * (PITCH / PARTS) + k] = conj_if(conjugate, a[i * layout.y + k * layout.z]);
  }
  for (int i = rows; i % MR; i++)
    for (int v = 0; v * WIDTH < deep * PARTS; v++) ((__global vec *)(to + i * PITCH))[v] = 0;
}

// Stores one vector of a row of B, at vector v of a panel's row k.
INLINE void put_b(__global vec *panel, int k, int v, vec z, int conjugate) {
#if COMPLEX
  z = conj_vec(conjugate, z);
  panel[(2 * k + 1) * NV + v] = times_i(z);
#endif
  panel[PARTS * k * NV + v] = z;
}

// Packs panels of NR columns one after another, each row by row, and fills the last with zeros.
INLINE void pack_b(__global vec *to, __global const scalar *b, long4 layout, int columns, int deep, int conjugate) {
  const int panel = deep * PARTS * NV, whole = layout.z == 1 ? columns * PARTS / NR : 0;
  for (int k0 = 0; k0 < deep; k0 += 8)
    for (int p = 0; p < whole; p++)
      for (int k = k0; k < min(k0 + 8, deep); k++)
        UNROLL for (int v = 0; v < NV; v++)
          put_b(to + p * panel, k, v, ((__global const loose_vec *)(b + k * layout.y))[p * NV + v], conjugate);
  for (int v = whole * NV; v % NV || v * WIDTH < columns * PARTS; v++) {
    const int left = columns - v * PACK;
    __global const scalar *from = b + v * PACK * layout.z;
    int k = 0;
    for (; layout.y == 1 && left >= PACK && k + PACK <= deep; k += PACK) {
      vec square[PACK];
      get_turned(square, from + k, layout.z);
      UNROLL for (int r = 0; r < PACK; r++) put_b(to + v / NV * panel, k + r, v % NV, square[r], conjugate);
    }
    for (; k < deep; k++) put_b(to + v / NV * panel, k, v % NV, get(from + k * layout.y, layout.z, (int2)(0, left)), conjugate);
  }
}

// The patch starts at (`row`, `column`) of C.
INLINE void patch(__global const real *a, __global const vec *b, int deep, __global scalar *c, long4 layout,
                  int form, long row, long column, int rows, int columns, scalar alpha, scalar beta) {
  vec sum[MR][NV];
  UNROLL for (int i = 0; i < MR; i++) UNROLL for (int v = 0; v < NV; v++) {
    sum[i][v] = 0;
    TOUCH((__global real *)(c + i * layout.y) + v * WIDTH + WIDTH - 1);
  }
  _Pragma("unroll 2") for (long k = 0; k < deep; k++) {
    UNROLL for (int i = 0; i < MR; i++) UNROLL for (int v = 0; v < NV; v++)
      sum[i][v] = a[i * PITCH + k] * b[k * NV + v] + sum[i][v];
  }
  const int from = columns_of(form, row + MR - 1, column, columns).x, to = columns_of(form, row, column, columns).y;
  if (rows >= MR && from <= 0 && to * PARTS >= NR && layout.z == 1) {
    UNROLL for (int i = 0; i < MR; i++) UNROLL for (int v = 0; v < NV; v++) {
      __global loose_vec *out = (__global loose_vec *)(c + i * layout.y) + v;
      *out = scale_add_vec(alpha, sum[i][v], is_zero(beta) ? (vec)0 : scale_add_vec(beta, *out, (vec)0));
    }
    return;
  }
  vec edge[MR][NV];
  UNROLL for (int i = 0; i < MR; i++) UNROLL for (int v = 0; v < NV; v++) edge[i][v] = sum[i][v];
  for (int i = 0; i < min(rows, MR); i++) {
    const int2 kept = columns_of(form, row + i, column, min(columns, NR / PARTS));
    for (int v = 0; v * PACK < kept.y; v++) {
      __global scalar *out = c + i * layout.y + v * PACK * layout.z;
      const vec old = is_zero(beta) ? (vec)0 : scale_add_vec(beta, get(out, layout.z, kept - v * PACK), (vec)0);
      put(out, layout.z, kept - v * PACK, scale_add_vec(alpha, edge[i][v], old));
    }
  }
}

INLINE void tile(GEMM_ARGS, place at, int height, int width, __global real *packed_a, __global vec *packed_b) {
  if (outside(form, at.row, at.column, height, width)) return;
  ENTER_TILE(at, height, width);
  const long blocks = (depth - 1) / (KC / PARTS) + 1;
  const int even_depth = (depth - 1) / blocks + 1;
  for (long k = 0; k < depth; k += even_depth) {
    const int deep = min(depth - k, (long)even_depth);
    pack_b(packed_b, b + k * b_layout.y, b_layout, columns, deep, form & CONJUGATE_B);
    for (int top = 0; top < rows; top += MC) {
      const int tall = min(rows - top, MC);
      const long2 band = reach_of(form, at.row + top, at.column, tall, columns, size.z) - (first + k);
      if (band.x >= deep || band.y <= 0 || outside(form, at.row + top, at.column, tall, columns)) continue;
      pack_a(packed_a, a + top * a_layout.y + k * a_layout.z, a_layout, tall, deep, form & CONJUGATE_A);
      for (int i = 0; i < tall; i += MR)
        for (int j = 0; j < columns; j += NR / PARTS) {
          const long row = at.row + top + i, column = at.column + j;
          const long2 own = reach_of(form, row, column, MR, NR / PARTS, size.z) - (first + k);
          if (own.x >= deep || own.y <= 0 || outside(form, row, column, MR, NR / PARTS)) continue;
          const int from = max(own.x, 0L) * PARTS, to = min(own.y, (long)deep) * PARTS;
          patch(packed_a + i * PITCH + from, packed_b + j * PARTS / WIDTH * deep * PARTS + from * NV, to - from,
                c + (top + i) * c_layout.y + j * c_layout.z, c_layout, form, row, column, tall - i, columns - j,
                alpha, k && own.x < 0 ? ONE : beta);
        }
    }
  }
}

// Each group owns `room` reals of `packed`: MC·PITCH for A, then B's block. `ticket` starts at 0.
// It is null if there is a group for each ticket.
__kernel GROUP(1) void gemm(GEMM_ARGS, int height, int width, uint tiles, int tiles_per_ticket,
                            __global real *packed, long room, volatile __global uint *ticket) {
  packed += get_group_id(0) * room;
  const uint handed_out = get_num_groups(0) * tiles_per_ticket;
  for (uint start = get_group_id(0) * tiles_per_ticket; start < tiles; start = ticket ? handed_out + atomic_add(ticket, tiles_per_ticket) : tiles)
    for (uint t = start; t < min(start + tiles_per_ticket, tiles); t++)
      tile(a, a_layout, b, b_layout, c, c_layout, size, slices, form, alpha, beta,
           place_of(t, size.x, size.y, height, width, form), height, width, packed, (__global vec *)(packed + MC * PITCH));
}
