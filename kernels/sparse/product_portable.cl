// Products with the tiles of a CSR matrix, on a GPU.
//
// Rows within a tile may still be very uneven. So the group first sums the aligned chunks of its entries, evenly, and
// a row then needs only the chunks that it covers and the entries at its two ends.
//
// CHUNK  entries in a chunk, a power of two
// SPAN   the most columns for a group, at most ITEMS
// PTX    optional: 1 in the streaming variant

#define CHUNKS (TILE / CHUNK)
#define EACH (TILE / ITEMS)

// The streaming variant has the cache give up entries first, since each is read once, and B's elements again and again.
INLINE void load_entry(int *column, scalar *value, __global const int *columns, __global const scalar *values) {
#if PTX
  uint x, y = 0, z = 0, w = 0;
  __asm__("ld.global.cs.s32 %0, [%1];" : "=r"(*column) : "l"(columns));
#if DOUBLE && COMPLEX
  __asm__("ld.global.cs.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "l"(values));
#elif DOUBLE || COMPLEX
  __asm__("ld.global.cs.v2.u32 {%0, %1}, [%2];" : "=r"(x), "=r"(y) : "l"(values));
#else
  __asm__("ld.global.cs.u32 %0, [%1];" : "=r"(x) : "l"(values));
#endif
  *value = from_words((uint4)(x, y, z, w));
#else
  *column = *columns, *value = *values;
#endif
}

// Loads where each row starts within the tile, and returns the number of rows. The loads do not wait for each other.
INLINE int load_bounds(tile t, __global const int *starts, __local ushort *bounds) {
  const int rows = t.rows < 0 ? 1 : t.rows, item = get_local_id(0);
  int start[EACH / 2];
  UNROLL for (int i = 0; i < EACH / 2; i++) start[i] = starts[t.row + min(item + i * ITEMS, rows - 1)];
  UNROLL for (int i = 0; i < EACH / 2; i++)
    if (item + i * ITEMS < rows) bounds[item + i * ITEMS] = max(start[i] - t.first, 0);
  if (item == 0) bounds[rows] = t.count;
  return rows;
}

// Declares the sum of row r, where ADD(e) adds entry e to it and CHUNK_SUM(k) is the sum of chunk k.
#define SUM_ROW(r, ADD, CHUNK_SUM)                                                                          \
  const uint from = bounds[r], to = bounds[r + 1], first = (from + CHUNK - 1) / CHUNK, last = to / CHUNK;   \
  scalar sum = 0;                                                                                           \
  _Pragma("unroll 4") for (uint e = from; e < (first < last ? first * CHUNK : to); e++) ADD(e);             \
  if (first < last) {                                                                                       \
    _Pragma("unroll 4") for (uint k = first; k < last; k++) sum += CHUNK_SUM(k);                            \
    _Pragma("unroll 4") for (uint e = last * CHUNK; e < to; e++) ADD(e);                                    \
  }

// A group takes one column of B. It reads its entries side by side, and sums their products from local memory.
__kernel GROUP(ITEMS) void by_vectors(PRODUCT_ARGS) {
#define PRODUCT(e) products[(e) + (e) / CHUNK]  // The gaps put chunks in different banks.
  __local scalar products[TILE + CHUNKS], chunks[CHUNKS];
  __local ushort bounds[TILE / 2 + 1];
  const uint item = get_local_id(0), group = get_group_id(0), column = group % blocks;
  const tile t = tiles[group / blocks];
  columns += t.first;
  values += t.first;
  b += b_layout.x + column * b_layout.z;
  int place[EACH];
  scalar value[EACH];
  // Items past the end repeat the last entry, so that no load waits behind a branch.
  if (t.count > 0) UNROLL for (int i = 0; i < EACH; i++) {
    const uint e = min(item + i * ITEMS, (uint)t.count - 1);
    load_entry(place + i, value + i, columns + e, values + e);
  }
  const int rows = load_bounds(t, starts, bounds);
  if (t.count > 0) {
    UNROLL for (int i = 0; i < EACH; i++) value[i] = mul(value[i], conj_if(b_layout.w, b[place[i] * b_layout.y]));
    UNROLL for (int i = 0; i < EACH; i++) PRODUCT(item + i * ITEMS) = value[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint k = item; k < t.count / CHUNK; k += ITEMS) {
    scalar sum = 0;
    UNROLL for (int i = 0; i < CHUNK; i++) sum += products[k * (CHUNK + 1) + i];
    chunks[k] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#define ADD_PRODUCT(e) sum += PRODUCT(e)
#define VECTOR_CHUNK(k) chunks[k]
  for (int r = item; r < rows; r += ITEMS) {
    SUM_ROW(r, ADD_PRODUCT, VECTOR_CHUNK)
    DELIVER(t, r, column, sum);
  }
}

// A team of 2^shift items lies along a row of B, and takes a chunk or a row of A at a time.
__kernel GROUP(ITEMS) void by_matrix(PRODUCT_ARGS) {
#define ADD_TERM(e) sum = mul_add(values[e], conj_if(b_layout.w, b[columns[e] * b_layout.y]), sum)
#define MATRIX_CHUNK(k) chunks[(k << shift) + lane]
  __local scalar chunks[CHUNKS * SPAN];
  __local ushort bounds[TILE / 2 + 1];
  const uint item = get_local_id(0), group = get_group_id(0), lane = item & ((1 << shift) - 1);
  const long column = ((long)(group % blocks) << shift) + lane;
  const tile t = tiles[group / blocks];
  columns += t.first;
  values += t.first;
  b += b_layout.x + column * b_layout.z;
  const int rows = load_bounds(t, starts, bounds);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint k = item >> shift; k < t.count / CHUNK && column < n; k += ITEMS >> shift) {
    int r = 0;  // The row of the chunk's first entry.
    for (int left = rows; left > 1; left -= left / 2) r += bounds[r + left / 2] <= k * CHUNK ? left / 2 : 0;
    if (bounds[r + 1] < (k + 1) * CHUNK) continue;
    scalar sum = 0;
    _Pragma("unroll 8") for (uint e = k * CHUNK; e < (k + 1) * CHUNK; e++) ADD_TERM(e);
    MATRIX_CHUNK(k) = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int r = item >> shift; r < rows && column < n; r += ITEMS >> shift) {
    SUM_ROW(r, ADD_TERM, MATRIX_CHUNK)
    DELIVER(t, r, column, sum);
  }
}
