// What the products C = alpha·A·B + beta·C with a CSR matrix A share, and A's diagonal.
//
// A is cut into tiles when it is made, and a work-group takes one. A tile is up to TILE/2 whole rows with up to TILE
// entries, or a piece of one longer row. A piece leaves its sums in `parts`, and `conclude` adds those up.
// So no group has much more to do than another, and the order of every sum is fixed.
//
// ITEMS  work-items in a group, a power of two
// TILE   the most entries in a tile, a multiple of 2·ITEMS below 65536

typedef struct {
  int row;
  int rows;  // Or ~p, for piece p.
  int first, count;  // Entries.
} tile;

// A layout is (offset, stride between rows, stride between columns, whether it is conjugated). B and C have n columns.
#define OUTPUT_ARGS __global scalar *c, long4 c_layout, long n, scalar alpha, scalar beta, __global scalar *parts
#define MATRIX_ARGS \
  __global const tile *tiles, __global const int *starts, __global const int *restrict columns, __global const scalar *restrict values

// A tile has `blocks` groups, each for 2^shift columns.
#define PRODUCT_ARGS MATRIX_ARGS, __global const scalar *restrict b, long4 b_layout, uint blocks, int shift, OUTPUT_ARGS

INLINE void put_sum(OUTPUT_ARGS, int row, long column, scalar sum) {
  c += c_layout.x + row * c_layout.y + column * c_layout.z;
  *c = conj_if(c_layout.w, FINISHED(conj_if(c_layout.w, *c), sum, alpha, beta));
}

// Gives the sum for row r of tile t to C, or to `parts`.
#define DELIVER(t, r, column, sum)                   \
  if (t.rows < 0) parts[~t.rows * n + column] = sum; \
  else put_sum(c, c_layout, n, alpha, beta, parts, t.row + r, column, sum)

// A group takes one column of one long row, which is given as a tile whose entries are pieces.
__kernel GROUP(ITEMS) void conclude(__global const tile *long_rows, OUTPUT_ARGS) {
  __local scalar shared[ITEMS];
  const tile t = long_rows[get_group_id(0) / n];
  const int column = get_group_id(0) % n, item = get_local_id(0);
  scalar sum = 0;
  for (int p = item; p < t.count; p += ITEMS) sum += parts[(t.first + p) * n + column];
  for (int step = ITEMS / 2; step > 0; step /= 2) {
    if (item >= step && item < 2 * step) shared[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < step) sum += shared[item + step];
  }
  if (item == 0) put_sum(c, c_layout, n, alpha, beta, parts, t.row, column, sum);
}

// Writes the n elements of the diagonal, or their inverses with 1 for any that is not finite.
__kernel GROUP(ITEMS) void diagonal(MATRIX_ARGS, __global scalar *d, long4 layout, int n, int inverted) {
  const tile t = tiles[get_group_id(0)];
  const int rows = min(t.rows >= 0 ? t.rows : t.first == starts[t.row], n - t.row);
  for (int r = get_local_id(0); r < rows; r += ITEMS) {
    const int row = t.row + r, end = starts[row + 1];
    int low = starts[row];
    for (int high = end; low < high;) {
      const int middle = low + (high - low) / 2;
      if (columns[middle] < row) low = middle + 1;
      else high = middle;
    }
    scalar value = low < end && columns[low] == row ? values[low] : (scalar)0;
    if (inverted) {
      value = divide(ONE, divisor_of(value));
      if (!is_finite(value)) value = ONE;
    }
    d[layout.x + row * layout.y] = conj_if(layout.w, value);
  }
}
