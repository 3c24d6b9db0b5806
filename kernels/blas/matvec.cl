// Level 2 products and updates on a matrix S of any structure, given as lines.
//
// A work-group takes a tile: a strip of lines, by a slice of the places that they hold. It covers the tile in
// blocks, of which each work-item has ROWS lines by EACH packs, with 2^shift items along a line. Products with
// S sum along lines, those with its transpose across them, and a symmetric one does both from one read.
// Tiles leave partial sums, which `conclude` adds in a fixed order.
//
// ITEMS       work-items in a group, a power of two
// ROWS, EACH  an item's lines and packs in a block
// STEPS       on a GPU, the most blocks along a tile that sums both ways

// The bits of `flags`.
enum {
  ALONG = 1, ACROSS = 2, CONJUGATE_ALONG = 4, CONJUGATE_ACROSS = 8, CONJUGATE_X = 16, CONJUGATE_Y = 32,
  // A product adds x[i] times one of these, which the lines then leave out.
  UNIT_DIAGONAL = 64, STORED_DIAGONAL = 128, REAL_DIAGONAL = 256, DIAGONALS = 448,
  TWO_TERMS = 512  // An update adds its own transpose, or with REAL_DIAGONAL its conjugate transpose.
};

#define ALIGN 32  // A strip's places start at a multiple of this.
#define TILE_ARGS long4 cut /* a tile's height and width, strips, slices */, int shift, int flags
#define PRODUCT_ARGS                                                                                       \
  LINES_ARGS, __global const scalar *x, long4 x_layout, __global scalar *y, long4 y_layout, scalar alpha, scalar beta, TILE_ARGS

// `parts` holds, for each matrix, m sums along for each slice, and from `room.x` on `room.y` sums across for
// each strip. The next matrix is `room.z` further. It is null if tiles can finish y themselves.
#define PARTS_ARGS __global scalar *parts, long4 room

typedef struct {
  long first, last, start, end;  // Its lines and places.
  long origin;                   // The first place of its strip.
  uint matrix, strip, slice;
  int lanes, downs, lane, down;  // Items along and across lines, and this one's number each way.
} tile;

INLINE long origin_of(long first, long below) { return max(first - below, 0L) & -ALIGN; }

INLINE tile tile_of(long4 shape, long4 cut, int shift) {
  const uint group = get_group_id(0), slices = cut.w, strips = cut.z, item = get_local_id(0);
  tile t = {.matrix = group / slices / strips, .strip = group / slices % strips, .slice = group % slices};
  if (ITEMS == 1) {
    // A runtime hands each core a run of groups. Taking strips from both ends in turn evens out a triangle's.
    t.strip = t.strip % 2 ? strips - 1 - t.strip / 2 : t.strip / 2;
    shift = 0;
  }
  t.lanes = 1 << shift, t.downs = ITEMS >> shift, t.lane = item & (t.lanes - 1), t.down = item >> shift;
  t.first = t.strip * cut.x, t.last = min(t.first + cut.x, shape.x);
  t.origin = origin_of(t.first, shape.z);
  t.start = t.origin + t.slice * cut.y, t.end = min(t.start + cut.y, min(t.last + shape.w, shape.y));
  return t;
}

// Whether the block from (top, left) lies wholly within the tile and the lines, and off the diagonal if need be.
// A CPU leaves out lines past the last one by one, so that a matrix of few lines still gets the tight loop.
INLINE bool is_inner(lines a, tile t, long top, long left, bool off_diagonal) {
  const long bottom = top + t.downs * ROWS - 1, right = left + t.lanes * PACK * EACH - 1;
  return (PACK > 1 || bottom < t.last) && right < t.end && left >= bottom - a.below && right <= top + a.above &&
         (!off_diagonal || left > bottom || right < top) && (PACK == 1 || a.stride == 1);
}

// On a CPU, the end of the run of such blocks that starts at `left`, which may be empty.
INLINE long inner_end(lines a, tile t, long top, long left, bool off_diagonal) {
  if (ITEMS > 1 || !is_inner(a, t, top, left, off_diagonal)) return left;
  const long end = min(t.end, off_diagonal && left < top ? top : top + a.above + 1);
  return left + (end - left) / (PACK * EACH) * (PACK * EACH);
}

// The places that the item's line r has in the tile, counted from `left`. What depends on r is in 32 bits, to spare registers.
INLINE int2 kept_of(lines a, tile t, long top, int r, long left) {
  const long far = 1 << 24, first = top + t.down;
  const int from = clamp(first - a.below - left, -far, far), to = clamp(first + a.above + 1 - left, -far, far);
  const int room = min(t.end - left, far), lines = min(t.last - first, far), down = r * t.downs;
  return (int2)(from + down, down < lines ? min(to + down, room) : 0);
}

// The item's packs of a vector, for the block from `left`.
INLINE void get_block(bool inner, vec to[EACH], __global const scalar *x, long stride, tile t, long left, int conjugate) {
  const int room = min(t.end - left, (long)t.lanes * PACK * EACH);
  UNROLL for (int v = 0; v < EACH; v++) {
    const int at = (t.lane + v * t.lanes) * PACK;
    to[v] = conj_vec(conjugate, get(x + left * stride + at * stride, stride, inner ? WHOLE : (int2)(0, room - at)));
  }
}

// The item's elements of S in the block from (top, left), with zeros where there are none.
INLINE void get_lines(bool inner, vec to[ROWS][EACH], lines a, tile t, long top, long left) {
  const long stride = inner && PACK > 1 ? 1 : a.stride;
  // A CPU asks for later lines. Short ones lie end to end, and memory serves them fastest in that order.
  const bool brief = (ulong)a.pitch * sizeof(scalar) <= 4096 && !a.curve;
  __global const scalar *ahead = line(a, top) + left * stride + soon(a, top, ROWS) + (brief ? (left - max(top - a.below, t.start)) * (ROWS - 1) : 0);
  __global const scalar *from = line(a, top + t.down) + (left + t.lane * PACK) * stride;
  long step = line(a, top + t.down + t.downs) - line(a, top + t.down);
  UNROLL for (int r = 0; r < ROWS; r++, from += step, step += a.curve * t.downs * t.downs) {
    if (PACK > 1 && top + r >= t.last) break;
    if (PACK > 1) TOUCH_FAR(ahead + r * (brief ? PACK : a.pitch + a.curve * top));
    const int2 kept = kept_of(a, t, top, r, left) - t.lane * PACK;
    UNROLL for (int v = 0; v < EACH; v++) to[r][v] = get(from + v * t.lanes * PACK * stride, stride, inner ? WHOLE : kept - v * t.lanes * PACK);
  }
}

// The elements of x that the item's lines multiply, in sums across them.
INLINE void get_factors(int ways, vec to[ROWS], __global const scalar *restrict x, long stride, tile t, long top, int flags) {
  UNROLL for (int r = 0; r < ROWS; r++) {
    const long i = min(top + t.down + r * t.downs, t.last - 1);
    to[r] = splat(ways & ACROSS ? conj_if(!(flags & CONJUGATE_X) != !(flags & CONJUGATE_ACROSS), x[i * stride]) : (scalar)0);
  }
}

// A zero that stands for no element must not meet x, which may hold Inf or NaN.
// To conjugate S, this conjugates x, and its caller the sums.
INLINE void multiply(bool inner, int ways, vec along[ROWS], vec across[EACH], const vec of_lines[ROWS], lines a, __global const scalar *restrict x, long x_stride,
                     tile t, long top, long left, int flags) {
  vec s[ROWS][EACH], of_places[EACH];
  get_lines(inner, s, a, t, top, left);
  if (ways & ALONG) get_block(inner, of_places, x, x_stride, t, left, !(flags & CONJUGATE_X) != !(flags & CONJUGATE_ALONG));
  UNROLL for (int r = 0; r < ROWS; r++) {
    const long i = top + t.down + r * t.downs;
    if (PACK > 1 && i >= t.last) break;
    UNROLL for (int v = 0; v < EACH; v++) {
      const int2 kept = inner ? WHOLE : kept_of(a, t, top, r, left) - (t.lane + v * t.lanes) * PACK;
      if (ways & ALONG) along[r] = choose(kept, mul_add_vec(s[r][v], of_places[v], along[r]), along[r]);
      if (ways & ACROSS) across[v] = choose(kept, mul_add_vec(s[r][v], of_lines[r], across[v]), across[v]);
    }
  }
}

// y[i] = alpha·(sum + the diagonal's term) + beta·y[i].
INLINE void deliver(scalar sum, long i, long matrix, PRODUCT_ARGS) {
  if (flags & DIAGONALS) {
    const scalar d = flags & UNIT_DIAGONAL ? ONE : conj_if(flags & CONJUGATE_ALONG, *element(LINES(matrix), i, i));
    sum = scale_add(flags & REAL_DIAGONAL ? real_part(d) : d, conj_if(flags & CONJUGATE_X, VECTOR(x, matrix)[i * x_layout.z]), sum);
  }
  finish(VECTOR(y, matrix) + i * y_layout.z, sum, alpha, beta);
}

INLINE void finish_pack(__global scalar *to, long stride, int2 kept, vec sum, scalar alpha, scalar beta) {
  const vec old = is_zero(beta) ? (vec)0 : scale_add_vec(beta, get(to, stride, kept), (vec)0);
  put(to, stride, kept, scale_add_vec(alpha, sum, old));
}

#define PRODUCT a, a_layout, curve, shape, x, x_layout, y, y_layout, alpha, beta, cut, shift, flags

// Leaves the item's sums across for the block from `left`. A CPU comes back to a place for each band of ROWS lines.
// A GPU's items each have a row of `shared`, and meet only when the tile is done.
INLINE void leave_across(bool inner, const vec sums[EACH], __global scalar *to, tile t, long left, __local scalar *shared) {
  UNROLL for (int v = 0; v < EACH; v++) {
#if ITEMS == 1
    const int2 kept = inner ? WHOLE : (int2)(0, min(t.end - left, (long)PACK * EACH) - v * PACK);
    put(to + left + v * PACK, 1, kept, get(to + left + v * PACK, 1, kept) + sums[v]);
#else
    shared[(int)(left - t.start) + v * t.lanes + t.lane] = sums[v];
#endif
  }
}

#if ITEMS == 1
// A CPU's tight loop over the inner blocks of `count` lines from `left` up to `stop`. A sum along lines needs x at a stride of 1.
INLINE void multiply_run(int ways, vec along[ROWS], __global scalar *sums_across, const vec of_lines[ROWS], lines a, __global const scalar *restrict x,
                         tile t, long top, long count, long left, long stop, int flags) {
  for (t.last = top + count; left < stop; left += PACK * EACH) {
    vec across[EACH];
    UNROLL for (int v = 0; v < EACH; v++) across[v] = 0;
    multiply(true, ways, along, across, of_lines, a, x, 1, t, top, left, flags);
    if (ways & ACROSS) leave_across(true, across, sums_across, t, left, 0);
  }
}
#endif

// On a GPU, a tile that sums along lines is one block high.
INLINE void sweep(int ways, PRODUCT_ARGS, PARTS_ARGS, __local scalar *shared_along, __local scalar *shared_across) {
  const tile t = tile_of(shape, cut, shift);
  const lines s = LINES(t.matrix);
  __global const scalar *own_x = VECTOR(x, t.matrix);
  __global scalar *own_parts = parts + t.matrix * room.z, *sums_across = own_parts + room.x + t.strip * room.y - t.origin;
  const int height = t.downs * ROWS, width = t.lanes * PACK * EACH, pitch = width * (ways & ALONG ? STEPS : 1);
#if ITEMS > 1
  if (t.start >= t.end && parts) {  // Half of a triangle's tiles are empty.
    for (int i = get_local_id(0); ways & ALONG && i < t.last - t.first; i += ITEMS) own_parts[t.slice * s.m + t.first + i] = 0;
    return;
  }
#endif
  if (ITEMS == 1 && ways & ACROSS)
    for (long j = t.start; j < t.end; j++) sums_across[j] = 0;
  for (long band = t.first; band < (ITEMS > 1 ? t.first + 1 : t.last); band += height) {
    const long start = ITEMS > 1 ? t.start : max(t.start, band - s.below), end = ITEMS > 1 ? t.end : min(t.end, band + height + s.above);
    vec along[ROWS], of_lines[ROWS];
    get_factors(ways, of_lines, own_x, x_layout.z, t, band, flags);
    UNROLL for (int r = 0; r < ROWS; r++) along[r] = 0;
    for (long left = start; left < end; left += width) {
#if ITEMS == 1
      const long stop = ways & ALONG && x_layout.z != 1 ? left : inner_end(s, t, band, left, false);
      // Where all ROWS lines exist, a constant spares the loop a test for each.
      if (band + ROWS <= t.last) multiply_run(ways, along, sums_across, of_lines, s, own_x, t, band, ROWS, left, stop, flags);
      else multiply_run(ways, along, sums_across, of_lines, s, own_x, t, band, t.last - band, left, stop, flags);
      left = stop;
#endif
      vec across[EACH];
      UNROLL for (int v = 0; v < EACH; v++) across[v] = 0;
      const bool once = ITEMS == 1 || ways & ALONG;
      const long first = once ? band : max(band, left - s.above), last = once ? band + 1 : min(t.last, left + width + s.below);
      for (long top = first; top < last; top += height) {
        if (!once) get_factors(ways, of_lines, own_x, x_layout.z, t, top, flags);
        if (ITEMS > 1 && is_inner(s, t, top, left, false)) multiply(true, ways, along, across, of_lines, s, own_x, x_layout.z, t, top, left, flags);
        else multiply(false, ways, along, across, of_lines, s, own_x, x_layout.z, t, top, left, flags);
      }
      if (ways & ACROSS) leave_across(false, across, sums_across, t, left, shared_across + t.down * pitch);
    }
    UNROLL for (int r = 0; r < ROWS; r++)
      if (ways & ALONG) shared_along[r * ITEMS + get_local_id(0)] = conj_if(flags & CONJUGATE_ALONG, sum_of(along[r]));
#if ITEMS > 1
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = ITEMS - 1 - get_local_id(0); ways & ACROSS && j < t.end - t.start; j += ITEMS) {
      scalar sum = 0;
      _Pragma("unroll 4") for (int d = 0; d < t.downs; d++) sum += shared_across[d * pitch + j];
      if (ways & ALONG || parts) sums_across[t.start + j] = sum;
      else deliver(conj_if(flags & CONJUGATE_ACROSS, sum), t.start + j, t.matrix, PRODUCT);
    }
#endif
    for (int i = get_local_id(0); ways & ALONG && i < min((long)height, t.last - band); i += ITEMS) {
      scalar sum = 0;
      // Starting each sum in another place avoids bank conflicts.
      _Pragma("unroll 8") for (int lane = 0; lane < t.lanes; lane++) sum += shared_along[i * t.lanes + ((lane + i) & (t.lanes - 1))];
      if (parts) own_parts[t.slice * s.m + band + i] = sum;
      else deliver(sum, band + i, t.matrix, PRODUCT);
    }
  }
}

#define SWEEP(name, ways)                                                                                  \
  __kernel GROUP(ITEMS) void name(PRODUCT_ARGS, PARTS_ARGS) {                                              \
    __local scalar of_lines[ways == ACROSS ? 1 : ITEMS * ROWS];                                            \
    __local scalar of_places[ways == ALONG ? 1 : ITEMS * EACH * (ways == ACROSS ? 1 : STEPS)];             \
    sweep(ways, PRODUCT, parts, room, of_lines, of_places);                                                \
  }
SWEEP(along, ALONG)
SWEEP(across, ACROSS)
SWEEP(both, (ALONG | ACROSS))

// In `conclude` and `thin`, a group takes `outputs.x` of the `outputs.y` pieces of each y, of `outputs.z` in all.
// Here a piece is a pack. 2^shift neighbouring items take neighbouring ones, and the others share their sums.
__kernel GROUP(ITEMS) void conclude(PRODUCT_ARGS, PARTS_ARGS, long4 outputs) {
  __local vec shared[ITEMS];
  const int item = get_local_id(0), downs = ITEMS > 1 ? ITEMS >> shift : 1, down = item >> shift;
  for (int pass = 0; pass < (ITEMS > 1 ? 1 : outputs.x); pass++) {
    const long index = get_group_id(0) * outputs.x + pass + (item & ((1 << shift) - 1));
    const long matrix = outputs.y == outputs.z ? 0 : index / outputs.y, i = (index - matrix * outputs.y) * PACK;
    const int count = index < outputs.z ? min((flags & ALONG ? shape.x : shape.y) - i, (long)PACK) : 0;
    __global const scalar *own = parts + matrix * room.z + i;
    unpacked sum = {0};
    if (count > 0 && flags & ALONG)
      _Pragma("unroll 4") for (long slice = down; slice < cut.w; slice += downs) sum.whole += get(own + slice * shape.x, 1, PACK > 1 ? (int2)(0, count) : WHOLE);
    // A strip's height is a power of two, so these are the strips that have a line holding one of the places.
    const int rise = 63 - clz(cut.x);
    const long first = max(i - shape.w, 0L), last = min(i + count - 1 + shape.z, shape.x - 1);
    if (count > 0 && flags & ACROSS && first <= last)
      _Pragma("unroll 4") for (long strip = (first >> rise) + down; strip <= last >> rise; strip += downs) {
        const long origin = origin_of(strip << rise, shape.z), end = min((strip + 1) << rise, shape.x) + shape.w;
        const int2 kept = PACK > 1 ? (int2)(0, clamp(end - i, 0L, (long)count)) : WHOLE;  // No pack straddles an origin.
        sum.whole += conj_vec(flags & CONJUGATE_ACROSS, get(own + room.x + strip * room.y - origin, 1, kept));
      }
#if ITEMS > 1
    shared[item] = sum.whole;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = 1; down == 0 && d < downs; d++) sum.whole += shared[item + (d << shift)];
#else
    if (!(flags & DIAGONALS)) {
      finish_pack(VECTOR(y, matrix) + i * y_layout.z, y_layout.z, (int2)(0, count), sum.whole, alpha, beta);
      continue;
    }
#endif
    for (int k = 0; down == 0 && k < count; k++) deliver(sum.at[PACK > 1 ? k : 0], i + k, matrix, PRODUCT);
  }
}

// The product of two runs of at least one pack. The last pack overlaps the one before, whose share it leaves out.
INLINE scalar dot_of(__global const scalar *a, __global const scalar *x, int length, int conjugate_x) {
#define TERM(j, sum) mul_add_vec(stream(a + j), conj_vec(conjugate_x, get(x + j, 1, WHOLE)), sum)
  const int last = length - PACK;
  vec even = choose((int2)(-length & (PACK - 1), PACK), TERM(last, (vec)0), (vec)0), odd = 0;
  int j = 0;
  for (; j + PACK < last; j += 2 * PACK) even = TERM(j, even), odd = TERM(j + PACK, odd);
  return sum_of(even + (j < last ? TERM(j, odd) : odd));
}

// For short sums: a piece is an element, and an item computes whole ones of y, which must not be x.
__kernel GROUP(ITEMS) void thin(PRODUCT_ARGS, long4 outputs) {
  const long start = get_group_id(0) * outputs.x + get_local_id(0), end = min(start + outputs.x, outputs.z);
  long matrix = outputs.y == outputs.z ? 0 : start / outputs.y, i = start - matrix * outputs.y;
  for (long index = start; index < end; index += ITEMS) {
    const lines s = LINES(matrix);
    __global const scalar *own_x = VECTOR(x, matrix);
#if PACK > 1
    // Across a few lines, a CPU takes whole packs of y for as long as every line holds them. It leaves at least one element.
    if (!(flags & (ALONG | DIAGONALS)) && s.stride == 1 && i >= s.m - 1 - s.below)
      for (const long stop = min(min(s.n, s.above + 1), i + end - index); i + PACK < stop; i += PACK, index += PACK) {
        vec sums = 0;
        for (long k = 0; k < s.m; k++)
          sums = times_add(conj_if(!(flags & CONJUGATE_X) != !(flags & CONJUGATE_ACROSS), own_x[k * x_layout.z]), stream(line(s, k) + i), sums);
        finish_pack(VECTOR(y, matrix) + i * y_layout.z, y_layout.z, WHOLE, conj_vec(flags & CONJUGATE_ACROSS, sums), alpha, beta);
      }
#endif
    scalar sum = 0;
    long j = span_of(s, i).x;
    if (PACK > 1 && flags & ALONG && s.stride == 1 && x_layout.z == 1 && span_of(s, i).y - j >= PACK) {
      sum = conj_if(flags & CONJUGATE_ALONG, dot_of(line(s, i) + j, own_x + j, span_of(s, i).y - j, !(flags & CONJUGATE_X) != !(flags & CONJUGATE_ALONG)));
    } else if (flags & ALONG) {
      for (; j < span_of(s, i).y; j++)
        sum = mul_add(conj_if(flags & CONJUGATE_ALONG, *element(s, i, j)), conj_if(flags & CONJUGATE_X, own_x[j * x_layout.z]), sum);
    }
    if (flags & ACROSS)
      for (long k = max(i - s.above, 0L); k < min(i + s.below + 1, s.m); k++)
        sum = mul_add(conj_if(flags & CONJUGATE_ACROSS, *element(s, k, i)), conj_if(flags & CONJUGATE_X, own_x[k * x_layout.z]), sum);
    deliver(sum, i, matrix, PRODUCT);
    if (ITEMS > 1) break;
    if (++i == outputs.y) i = 0, matrix++;
  }
}

// What the item's lines add of y, and of x.
typedef struct {
  scalar by_y[ROWS], by_x[ROWS];
} weights;

INLINE weights weights_of(__global const scalar *x, long x_stride, __global const scalar *y, long y_stride, scalar alpha, tile t, long top, int flags) {
  weights w;
  UNROLL for (int r = 0; r < ROWS; r++) {
    const long i = min(top + t.down + r * t.downs, t.last - 1);
    w.by_y[r] = scale_add(alpha, conj_if(flags & CONJUGATE_X, x[i * x_stride]), (scalar)0);
    w.by_x[r] = flags & TWO_TERMS ? conj_if(flags & REAL_DIAGONAL, scale_add(alpha, conj_if(flags & CONJUGATE_Y, y[i * y_stride]), (scalar)0)) : (scalar)0;
  }
  return w;
}

INLINE void update_block(bool inner, lines a, __global const scalar *x, long x_stride, __global const scalar *y, long y_stride,
                         const weights *w, tile t, long top, long left, int flags) {
  const bool mirror = flags & REAL_DIAGONAL, flip_x = flags & CONJUGATE_X, flip_y = flags & CONJUGATE_Y;
  const long stride = inner && PACK > 1 ? 1 : a.stride;
  vec s[ROWS][EACH], of_y[EACH], of_x[EACH];
  get_lines(inner, s, a, t, top, left);
  get_block(inner, of_y, y, y_stride, t, left, flip_y);
  if (flags & TWO_TERMS) get_block(inner, of_x, x, x_stride, t, left, flip_x != mirror);
  UNROLL for (int r = 0; r < ROWS; r++) UNROLL for (int v = 0; v < EACH; v++) {
    const long i = top + t.down + r * t.downs;
    if (PACK > 1 && i >= t.last) break;
    const int at = (t.lane + v * t.lanes) * PACK;
    vec sum = times_add(w->by_y[r], of_y[v], s[r][v]);
    if (flags & TWO_TERMS) sum = times_add(w->by_x[r], of_x[v], sum);
    if (COMPLEX && !inner && mirror) sum = choose(only(i - left - at), real_parts(sum), sum);
    put(line(a, i) + (left + t.lane * PACK) * stride + v * t.lanes * PACK * stride, stride, inner ? WHOLE : kept_of(a, t, top, r, left) - at, sum);
  }
}

// S[i][j] += alpha·x[i]·y[j]. On a GPU a tile is one block.
__kernel GROUP(ITEMS) void update(LINES_ARGS, __global const scalar *x, long4 x_layout, __global const scalar *y, long4 y_layout,
                                  scalar alpha, TILE_ARGS) {
  const tile t = tile_of(shape, cut, shift);
  const lines s = LINES(t.matrix);
  x = VECTOR(x, t.matrix), y = VECTOR(y, t.matrix);
  for (long top = t.first; top < t.last; top += ROWS) {
    const weights w = weights_of(x, x_layout.z, y, y_layout.z, alpha, t, top, flags);
    const bool contiguous = y_layout.z == 1 && (x_layout.z == 1 || !(flags & TWO_TERMS));
    for (long left = ITEMS > 1 ? t.start : max(t.start, top - s.below); left < min(t.end, top + t.downs * ROWS + s.above); left += PACK * EACH) {
      for (const long stop = contiguous ? inner_end(s, t, top, left, flags & REAL_DIAGONAL) : left; ITEMS == 1 && left < stop; left += PACK * EACH)
        update_block(true, s, x, 1, y, 1, &w, t, top, left, flags);
      if (ITEMS > 1 && is_inner(s, t, top, left, flags & REAL_DIAGONAL)) update_block(true, s, x, x_layout.z, y, y_layout.z, &w, t, top, left, flags);
      else update_block(false, s, x, x_layout.z, y, y_layout.z, &w, t, top, left, flags);
      if (ITEMS > 1) break;
    }
    if (ITEMS > 1) break;
  }
}

// Copies the elements of S to the same places of a full matrix, or from them if `packing`. CONJUGATE_X conjugates.
__kernel GROUP(ITEMS) void repack(LINES_ARGS, __global scalar *full, long4 full_layout, int packing, TILE_ARGS) {
  const tile t = tile_of(shape, cut, shift);
  const lines s = LINES(t.matrix);
  for (long i = t.first + t.down; i < t.last; i += t.downs) {
    __global scalar *row = VECTOR(full, t.matrix) + i * full_layout.y;
    __global scalar *to = packing ? line(s, i) : row, *from = packing ? row : line(s, i);
    const long to_stride = packing ? s.stride : full_layout.z, from_stride = packing ? full_layout.z : s.stride;
    const long end = min(t.end, span_of(s, i).y);
    for (long j = max(t.start, span_of(s, i).x) + t.lane * PACK; j < end; j += t.lanes * PACK) {
      const int2 kept = (int2)(0, min(end - j, (long)PACK));
      put(to + j * to_stride, to_stride, kept, conj_vec(flags & CONJUGATE_X, get(from + j * from_stride, from_stride, kept)));
    }
  }
}
