// The steps before and after a GEMM kernel that some products need, and small products that can do without them.
//
// A work-group takes SPAN consecutive elements of its output, in row-major order.
//
// ITEMS  work-items in a group
// SPAN   elements for a group, a multiple of ITEMS

// Runs the statement that follows for each of this item's elements, with its `index`, `matrix`, `row` and `column`.
#define EACH_ELEMENT(matrices, rows, columns)                                                          \
  const long start = (long)get_group_id(0) * SPAN + get_local_id(0);                                   \
  const long end = min(start + SPAN, matrices * rows * columns);                                       \
  long matrix = start / (rows * columns), row = start / columns % rows, column = start % columns;      \
  for (long index = start; index < end; index += ITEMS, advance(&matrix, &row, &column, rows, columns))

INLINE void advance(long *matrix, long *row, long *column, long rows, long columns) {
  if ((*column += ITEMS) < columns) return;
  *row += *column / columns;
  *column %= columns;
  if (*row < rows) return;
  *matrix += *row / rows;
  *row %= rows;
}

#define COMBINE_ARGS \
  __global const scalar *parts, int slices, __global stored_c *c, long4 c_layout, long m, long n, long matrices, int form, scalar alpha, scalar beta

// Adds an element's slices to `sum`: every `step`th from `first` on, in order.
#define ADD_SLICES(sum, first, step) \
  _Pragma("unroll 8") for (int s = first; s < slices; s += step) sum += parts[((matrix * slices + s) * m + row) * n + column]

INLINE void finish_element(__global stored_c *c, long4 layout, long matrix, long row, long column, int form, scalar sum, scalar alpha, scalar beta) {
  c += layout.x + row * layout.y + column * layout.z + matrix * layout.w;
  *c = TO_C(kept_of(form, row - column, FINISHED(FROM_C(*c, form), sum, alpha, beta)), form);
}

// C = alpha·(the sum of `slices` consecutive contiguous matrices, in order) + beta·C. With no slices, C = beta·C.
__kernel GROUP(ITEMS) void combine(COMBINE_ARGS) {
  EACH_ELEMENT(matrices, m, n) {
    if (outside(form, row, column, 1, 1)) continue;
    scalar sum = 0;
    ADD_SLICES(sum, 0, 1);
    finish_element(c, c_layout, matrix, row, column, form, sum, alpha, beta);
  }
}

#if ITEMS > 1
// The same for many slices. A work-group takes `span` elements, a power of two. Its items share out each one's
// slices, and their sums are added in order.
__kernel GROUP(ITEMS) void combine_many(COMBINE_ARGS, int span) {
  __local scalar sums[ITEMS];
  const int item = get_local_id(0);
  const long index = (long)get_group_id(0) * span + item % span;
  const long matrix = index / (m * n), row = index / n % m, column = index % n;
  const bool wanted = matrix < matrices && !outside(form, row, column, 1, 1);
  scalar sum = 0;
  if (wanted) {
    ADD_SLICES(sum, item / span, ITEMS / span);
  }
  sums[item] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (wanted && item < span) {
    for (int other = item + span; other < ITEMS; other += span) sum += sums[other];
    finish_element(c, c_layout, matrix, row, column, form, sum, alpha, beta);
  }
}
#endif

#if !SHORTS
// Computes each NaN of C = alpha·A·B again, without the zeros of the triangular A: those may have met an Inf or NaN.
// A's full row meets all of a column of B, so a column whose element in that row is finite needs nothing.
// Mending leaves such an element as it is. Each of a column's `bands` has `rows` rows.
__kernel GROUP(ITEMS) void mend(GEMM_ARGS, long matrices, long bands, int rows) {
  EACH_ELEMENT(matrices, bands, size.y) {
    __global scalar *out = c + c_layout.x + column * c_layout.z + matrix * c_layout.w;
    const long full = form & LOWER_A ? size.x - 1 : 0;
    if (!has_nan(out[full * c_layout.y] * (real)0)) continue;
    for (long i = row * rows; i < min((row + 1) * rows, size.x); i++) {
      if (i == full || !has_nan(out[i * c_layout.y])) continue;
      const long2 reach = reach_of(form, i, column, 1, 1, size.z);
      scalar sum = 0;
      for (long k = reach.x; k < reach.y; k++)
        sum = mul_add(conj_if(form & CONJUGATE_A, a[a_layout.x + i * a_layout.y + k * a_layout.z + matrix * a_layout.w]),
                      conj_if(form & CONJUGATE_B, b[b_layout.x + k * b_layout.y + column * b_layout.z + matrix * b_layout.w]), sum);
      finish(out + i * c_layout.y, sum, alpha, beta);
    }
  }
}
#endif

#if !SHORTS && ITEMS > 1
// A whole product whose A is given by the triangle that `form` names, and has at most ITEMS rows. A work-item has FEW
// elements of a row of C, and a work-group whole columns. A is symmetric if `mirror` is 1 and Hermitian if it is 2.
// If it is 0, A is triangular, perhaps with a `unit` diagonal, and B is C.
#define FEW 8
__kernel GROUP(ITEMS) void few_rows(GEMM_ARGS, long matrices, int mirror, int unit) {
  const int m = size.x, each = ITEMS / m, item = get_local_id(0), row = item % m;
  const uint strip = get_group_id(0) * each + item / m, strips = (size.y + FEW - 1) / FEW, matrix = strip / strips, column = strip % strips * FEW;
  const int columns = item < each * m && matrix < matrices ? min(size.y - column, (long)FEW) : 0;
  const int2 reach = columns ? convert_int2(reach_of(mirror ? 0 : form, row, column, 1, 1, m)) : (int2)0;
  __global const scalar *of_b = (mirror ? b : c) + b_layout.x + reach.x * b_layout.y + column * b_layout.z + matrix * b_layout.w;
  // The way through A turns at its diagonal.
  const bool lower = form & LOWER_A;
  const long before = lower ? a_layout.z : a_layout.y, after = lower ? a_layout.y : a_layout.z;
  __global const scalar *of_a = a + a_layout.x + row * after + reach.x * before + matrix * a_layout.w;
  scalar sum[FEW];
  UNROLL for (int j = 0; j < FEW; j++) sum[j] = 0;
  // No load waits for a branch: columns that B lacks repeat its last one, and A and the sums are conjugated in B's place.
  const bool flip = !(form & CONJUGATE_A) != !(form & CONJUGATE_B);
  _Pragma("unroll 4") for (int k = reach.x; k < reach.y; of_a += k < row ? before : after, of_b += b_layout.y, k++) {
    const scalar stored = *of_a, diagonal = unit ? ONE : mirror == 2 ? real_part(stored) : stored;
    const scalar x = conj_if(flip ^ ((mirror == 2) & (lower == (k > row))), k == row ? diagonal : stored);
    UNROLL for (int j = 0; j < FEW; j++) sum[j] = mul_add(x, of_b[min(j, columns - 1) * b_layout.z], sum[j]);
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  UNROLL for (int j = 0; j < FEW; j++)
    if (j < columns) finish_element(c, c_layout, matrix, row, column + j, form, conj_if(form & CONJUGATE_B, sum[j]), alpha, beta);
}
#endif

#if COMPLEX
// Writes each element x+iy of B as the real block [x y; -y x]. A row of complex numbers, read as reals,
// times the result is then that row times B. CONJUGATE_A in `form` conjugates that row.
__kernel GROUP(ITEMS) void embed(__global real2 *blocks, __global const scalar *b, long4 b_layout,
                                 long k, long n, long matrices, int form) {
  EACH_ELEMENT(matrices, k, n) {
    const scalar z = conj_if(form & CONJUGATE_B, b[b_layout.x + row * b_layout.y + column * b_layout.z + matrix * b_layout.w]);
    blocks[2 * index - column] = z;
    blocks[2 * index - column + n] = form & CONJUGATE_A ? (real2)(z.y, -z.x) : (real2)(-z.y, z.x);
  }
}
#endif
