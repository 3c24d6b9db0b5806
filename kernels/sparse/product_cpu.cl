// Products with the tiles of a CSR matrix, in work-groups of one, which take a tile row by row.

// Where row r of a tile ends.
INLINE int end_of(tile t, int r, __global const int *starts) { return t.rows < 0 ? t.first + t.count : starts[t.row + r + 1]; }

INLINE scalar row_sum(__global const int *columns, __global const scalar *values, long e, long to, __global const scalar *b, long stride, int conjugated) {
#define ADD_TERM(e, sum) sum = mul_add(values[e], conj_if(conjugated, b[columns[e] * stride]), sum)
  scalar even = 0, odd = 0;  // Two chains halve the wait for each addition.
  _Pragma("unroll 1") for (; e < to - 1; e += 2) {
    ADD_TERM(e, even);
    ADD_TERM(e + 1, odd);
  }
  if (e < to) ADD_TERM(e, even);
  return even + odd;
}

// A group takes one column of B.
__kernel GROUP(1) void by_vectors(PRODUCT_ARGS) {
  const uint column = get_group_id(0) % blocks;
  const tile t = tiles[get_group_id(0) / blocks];
  b += b_layout.x + column * b_layout.z;
  if (t.rows > 0 && b_layout.y == 1 && !b_layout.w && !c_layout.w && is_zero(beta)) {  // The usual call, with no test for each row.
    c += c_layout.x + t.row * c_layout.y + column * c_layout.z;
    for (long r = t.row; r < t.row + t.rows; r++, c += c_layout.y) {
      *c = scale_add(alpha, row_sum(columns, values, starts[r], starts[r + 1], b, 1, 0), (scalar)0);
    }
    return;
  }
  for (int r = 0, from = t.first, to; r < max(t.rows, 1); r++, from = to) {
    to = end_of(t, r, starts);
    const scalar sum = row_sum(columns, values, from, to, b, b_layout.y, b_layout.w);
    DELIVER(t, r, column, sum);
  }
}

// Sums `packs` packs of a row of C in registers. Only the scalars of each that are `kept` exist.
INLINE void row_packs(PRODUCT_ARGS, tile t, int r, int from, int to, long column, long stride, const int packs, int2 kept) {
  vec sums[4] = {0};
  b += b_layout.x + column * stride;
  for (int e = from; e < to; e++)
    UNROLL for (int i = 0; i < packs; i++)
      sums[i] = times_add(values[e], conj_vec(b_layout.w, get(b + columns[e] * b_layout.y + i * PACK * stride, stride, kept)), sums[i]);
  UNROLL for (int i = 0; i < packs; i++, column += PACK) {
    if (t.rows < 0) {
      put(parts + ~t.rows * n + column, 1, kept, sums[i]);
      continue;
    }
    __global scalar *out = c + c_layout.x + (t.row + r) * c_layout.y + column * c_layout.z;
    const vec old = is_zero(beta) ? (vec)0 : scale_add_vec(beta, conj_vec(c_layout.w, get(out, c_layout.z, kept)), (vec)0);
    put(out, c_layout.z, kept, conj_vec(c_layout.w, scale_add_vec(alpha, sums[i], old)));
  }
}

__kernel GROUP(1) void by_matrix(PRODUCT_ARGS) {
#define ROW_PACKS(stride, packs, kept) \
  row_packs(tiles, starts, columns, values, b, b_layout, blocks, shift, c, c_layout, n, alpha, beta, parts, t, r, from, to, column, stride, packs, kept)
  const long begin = get_group_id(0) % blocks << shift, end = min(begin + (1 << shift), n);
  const tile t = tiles[get_group_id(0) / blocks];
  for (int r = 0, from = t.first, to; r < max(t.rows, 1); r++, from = to) {
    to = end_of(t, r, starts);
    long column = begin;
    for (; b_layout.z == 1 && column + 4 * PACK <= end; column += 4 * PACK) ROW_PACKS(1, 4, WHOLE);
    for (; column < end; column += PACK) ROW_PACKS(b_layout.z, 1, (int2)(0, (int)(end - column)));
  }
}
