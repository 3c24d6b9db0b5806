// Pictures of any sample type, read and written as floats, and what lies beyond their edges.
//
// A row is a run of samples, pixel after pixel. Most kernels take it in packs, whatever its channels. The type is an
// argument, so one program serves all three, and BY_TYPE takes the test of it out of an inner loop.
//
// ITEMS  work-items in a group
// WIDTH  samples in a pack: 4 on a GPU
// SPAN   samples or pixels of a row for each work-group, in the kernels without tiles; a multiple of WIDTH
// ROWS   rows in a tile, in the kernels that have tiles
// LINE   samples in a row of a tile's local memory; a multiple of WIDTH

enum { U8, U16, F32, EDGE };                         // EDGE is any type, at a place that may lie outside.
enum { REPLICATE, REFLECT, MIRROR, WRAP, CONSTANT }; // As in package imaging.

#define PACK(type) JOIN(type, WIDTH)
typedef PACK(float) pack;

typedef struct {
  __global uchar *data;
  long offset, pitch; // In samples.
  int width, height, channels, length, type, border;
  float4 outside;
} picture;

#define PICTURE(p) __global uchar *p##_data, long2 p##_place, int8 p##_form, int4 p##_outside
#define OPEN(p)                                                                                   \
  const picture p = {p##_data,    p##_place.x, p##_place.y, p##_form.s0, p##_form.s1, p##_form.s2, \
                     p##_form.s3, p##_form.s4, p##_form.s5, as_float4(p##_outside)}
#define PASS(p) \
  p.data, (long2)(p.offset, p.pitch), (int8)(p.width, p.height, p.channels, p.length, p.type, p.border, 0, 0), as_int4(p.outside)

// Keeps rare work out of line. It takes a picture by PASS, since a GPU would copy the struct to memory.
#define APART static __attribute__((noinline))

// Loops over this work-item's places x in a row y, where a row has n.
#define EACH_PLACE(y, x, n, step)                                                                 \
  const uint parts = (n + SPAN - 1) / SPAN, group = get_group_id(0);                              \
  const int y = group / parts, start = group % parts * SPAN, end = min(n, start + SPAN);          \
  for (int x = start + get_local_id(0) * step; x < end; x += ITEMS * step)

// Loops over this work-item's packs i < n of a line of local memory. A GPU's has a pack for each work-item, and
// a compiler that sees so needs far fewer registers.
#define PACKS (LINE / WIDTH)
#define EACH_PACK(i, n) for (int turn = 0, i = get_local_id(0); turn < PACKS && i < (n); turn += ITEMS, i += ITEMS)

// Runs a statement with a constant `mode`, which is the type of p.
#define BY_TYPE(p, statement)                                  \
  if (p.type == U8) { const int mode = U8; statement; }        \
  else if (p.type == U16) { const int mode = U16; statement; } \
  else { const int mode = F32; statement; }

// The same, but `mode` is EDGE unless all that the statement loads lies inside.
#define BY_PLACE(p, inside, statement) \
  if (inside) { BY_TYPE(p, statement) } else { const int mode = EDGE; statement; }

// BY_TYPE with a constant `aligned`, for loads at multiples of WIDTH.
#define BY_ALIGNMENT(p, statement)                                                                           \
  if (ITEMS > 1 && ((p.offset | p.pitch) & (WIDTH - 1)) == 0) { const int aligned = 1; BY_TYPE(p, statement) } \
  else { const int aligned = 0; BY_TYPE(p, statement) }

#define SAMPLES(type, p, at) ((__global type *)p.data + (at))

// A GPU moves a vector in one access only if it is known to be aligned. PoCL's vstore moves bytes one by one.
#define READ(type, n, address, aligned) \
  JOIN(convert_float, n)(ITEMS > 1 && (aligned) ? *(__global JOIN(type, n) *)(address) : JOIN(vload, n)(0, address))
#define WRITE(type, n, p, at, v)                                                             \
  {                                                                                          \
    typedef struct __attribute__((packed)) { JOIN(type, n) whole; } unaligned;               \
    if (ITEMS > 1 && at % n == 0) *(__global JOIN(type, n) *)SAMPLES(type, p, at) = v;       \
    else ((__global unaligned *)SAMPLES(type, p, at))->whole = v;                            \
  }

#define READ_ANY(p, type, n, at, aligned)                            \
  (type == U8    ? READ(uchar, n, SAMPLES(uchar, p, at), aligned)    \
   : type == U16 ? READ(ushort, n, SAMPLES(ushort, p, at), aligned)  \
                 : READ(float, n, SAMPLES(float, p, at), aligned))

// Rounds to the nearest level from 0 to top, which truncation completes. NaN gives 0.
#define LEVEL(v, top) ((v > 0.0f ? (v < top ? v : top) : 0.0f) + 0.5f)
#define ROUND(type, n, v, top) JOIN(convert_, JOIN(type, n))(JOIN(convert_int, n)(LEVEL(v, top)))

#define WRITE_ANY(p, n, at, v)                                                  \
  if (p.type == U8) WRITE(uchar, n, p, at, ROUND(uchar, n, v, 255.0f))          \
  else if (p.type == U16) WRITE(ushort, n, p, at, ROUND(ushort, n, v, 65535.0f)) \
  else WRITE(float, n, p, at, v)

INLINE long place(picture p, int y, int j) { return p.offset + y * p.pitch + j; }

INLINE float read_sample(picture p, long at) {
  return p.type == U8 ? *SAMPLES(uchar, p, at) : p.type == U16 ? *SAMPLES(ushort, p, at) : *SAMPLES(float, p, at);
}

INLINE void write_sample(picture p, long at, float v) {
  if (p.type == U8) *SAMPLES(uchar, p, at) = (int)LEVEL(v, 255.0f);
  else if (p.type == U16) *SAMPLES(ushort, p, at) = (int)LEVEL(v, 65535.0f);
  else *SAMPLES(float, p, at) = v;
}

// Returns the index below n that stands for i, or -1 for the constant.
INLINE int extend(int i, int n, int border) {
  if (0 <= i && i < n) return i;
  if (border == CONSTANT) return -1;
  if (border == REPLICATE || n == 1) return i < 0 ? 0 : n - 1;
  const int period = border == WRAP ? n : border == REFLECT ? 2 * n : 2 * n - 2;
  i %= period;
  if (i < 0) i += period;
  return i < n ? i : period - i - (border == REFLECT);
}

// Returns the pack from sample j of row y, anywhere in the plane.
APART pack fetch(PICTURE(p), int y, int j) {
  OPEN(p);
  y = extend(y, p.height, p.border);
  if (y >= 0 && j >= 0 && j + WIDTH <= p.length) return READ_ANY(p, p.type, WIDTH, place(p, y, j), 0);
  int x = (j < 0 ? j - p.channels + 1 : j) / p.channels, c = j - x * p.channels;
  pack v = 0;
  for (int lane = 0; lane < WIDTH; lane++) {
    const int from = extend(x, p.width, p.border);
    const float outside = c == 0 ? p.outside.x : c == 1 ? p.outside.y : c == 2 ? p.outside.z : p.outside.w;
    const float sample = y < 0 || from < 0 ? outside : read_sample(p, place(p, y, from * p.channels + c));
#if WIDTH == 4
    v = (pack)(v.yzw, sample); // An index would put v in memory.
#else
    ((float *)&v)[lane] = sample;
#endif
    if (++c == p.channels) c = 0, x++;
  }
  return v;
}

// Reports whether the packs from sample j to j + reach lie inside, on all these rows.
INLINE int within(picture p, int y, int rows, int j, int reach) {
  return y >= 0 && y + rows <= p.height && j >= 0 && j + reach + WIDTH <= p.length;
}

INLINE pack load(picture p, const int mode, const int aligned, int y, int j) {
  return mode == EDGE ? fetch(PASS(p), y, j) : READ_ANY(p, mode, WIDTH, place(p, y, j), aligned);
}

APART void store_end(__global uchar *data, int type, long at, int count, pack v) {
  const picture p = {.data = data, .type = type};
#if WIDTH == 4
  for (int lane = 0; lane < count; lane++, v = v.yzwx) write_sample(p, at + lane, v.x);
#else
  for (int lane = 0; lane < count; lane++) write_sample(p, at + lane, ((float *)&v)[lane]);
#endif
}

// Leaves out the samples past the end of the row.
INLINE void store(picture p, int y, int j, pack v) {
  const long at = place(p, y, j);
  if (j + WIDTH > p.length) store_end(p.data, p.type, at, p.length - j, v);
  else WRITE_ANY(p, WIDTH, at, v)
}

// Channels that the picture lacks are 0.
INLINE float4 read_pixel(picture p, int y, int x) {
  const long at = place(p, y, x * p.channels);
  if (p.channels == 4) return READ_ANY(p, p.type, 4, at, at % 4 == 0);
  return (float4)(read_sample(p, at), p.channels > 1 ? read_sample(p, at + 1) : 0, p.channels > 2 ? read_sample(p, at + 2) : 0, 0);
}

INLINE void write_pixel(picture p, int y, int x, float4 v) {
  const long at = place(p, y, x * p.channels);
  if (p.channels == 4) {
    WRITE_ANY(p, 4, at, v)
    return;
  }
  write_sample(p, at, v.x);
  if (p.channels > 1) write_sample(p, at + 1, v.y);
  if (p.channels > 2) write_sample(p, at + 2, v.z);
}
