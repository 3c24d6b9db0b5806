// Pictures of any sample type, read and written as floats, and what lies beyond their edges.
//
// A row is a run of samples, pixel after pixel. Most kernels take it in packs, whatever its channels. The type is an
// argument, so one program serves all three, and BY_TYPE takes the test of it out of an inner loop.
//
// ITEMS  work-items in a group
// WIDTH  samples in a pack: 4 on a GPU
// SPAN   samples or pixels of a row for each work-group, in the kernels without tiles; a multiple of WIDTH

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

// Loops over this work-item's places x in a row y, where a row has n.
#define EACH_PLACE(y, x, n, step)                                                                 \
  const uint parts = (n + SPAN - 1) / SPAN, group = get_group_id(0);                              \
  const int y = group / parts, start = group % parts * SPAN, end = min(n, start + SPAN);          \
  for (int x = start + get_local_id(0) * step; x < end; x += ITEMS * step)

// Runs a statement with a constant `mode`: the type of p if all that it loads lies inside, and else EDGE.
#define BY_TYPE(p, inside, statement)                                                             \
  switch ((inside) ? p.type : EDGE) {                                                             \
  case U8: { const int mode = U8; statement; } break;                                             \
  case U16: { const int mode = U16; statement; } break;                                           \
  case F32: { const int mode = F32; statement; } break;                                           \
  default: { const int mode = EDGE; statement; }                                                  \
  }

#define SAMPLES(type, p, at) ((__global type *)p.data + (at))
#define APART static __attribute__((noinline))

// A GPU moves a vector in one access only if it is known to be aligned.
#define READ(type, n, address, aligned) \
  JOIN(convert_float, n)(ITEMS > 1 && (aligned) ? *(__global JOIN(type, n) *)(address) : JOIN(vload, n)(0, address))
#define WRITE(type, n, address, aligned, v)                      \
  if (ITEMS > 1 && (aligned)) *(__global JOIN(type, n) *)(address) = v; \
  else JOIN(vstore, n)(v, 0, address)

#define READ_ANY(p, type, n, at, aligned)                            \
  (type == U8    ? READ(uchar, n, SAMPLES(uchar, p, at), aligned)    \
   : type == U16 ? READ(ushort, n, SAMPLES(ushort, p, at), aligned)  \
                 : READ(float, n, SAMPLES(float, p, at), aligned))

// Rounds to the nearest level from 0 to top, which truncation completes. NaN gives 0.
#define LEVEL(v, top) ((v > 0.0f ? (v < top ? v : top) : 0.0f) + 0.5f)
#define ROUND(type, n, v, top) JOIN(convert_, JOIN(type, n))(JOIN(convert_int, n)(LEVEL(v, top)))

#define WRITE_ANY(p, n, at, v)                                                                           \
  if (p.type == U8) { WRITE(uchar, n, SAMPLES(uchar, p, at), at % n == 0, ROUND(uchar, n, v, 255.0f)); } \
  else if (p.type == U16) { WRITE(ushort, n, SAMPLES(ushort, p, at), at % n == 0, ROUND(ushort, n, v, 65535.0f)); } \
  else { WRITE(float, n, SAMPLES(float, p, at), at % n == 0, v); }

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
APART pack fetch(picture p, int y, int j) {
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

// Reports whether `load` may be told that a multiple of WIDTH is aligned.
INLINE int has_aligned_rows(picture p) { return ITEMS == 1 || ((p.offset | p.pitch) & (WIDTH - 1)) == 0; }

INLINE pack load(picture p, const int mode, const int aligned, int y, int j) {
  return mode == EDGE ? fetch(p, y, j) : READ_ANY(p, mode, WIDTH, place(p, y, j), aligned);
}

APART void store_end(picture p, long at, int count, pack v) {
  for (int lane = 0; lane < count; lane++) write_sample(p, at + lane, ((float *)&v)[lane]);
}

// Leaves out the samples past the end of the row.
INLINE void store(picture p, int y, int j, pack v) {
  const long at = place(p, y, j);
  if (j + WIDTH > p.length) store_end(p, at, p.length - j, v);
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
