// Solves L·x = b in place on one core, for a matrix of any structure. A work-group of one takes `each` matrices.
//
// It reads the stored lines in order. Where they are L's rows, each gives a dot product with the elements
// already solved. Where they are its columns, each is subtracted from those still to come.

#define NEAR 4  // Loading a pack that holds a value just stored stalls the core, so the nearest are read one by one.

// Loads a pack, and prefetches its place in a line that comes soon.
INLINE vec get_ahead(__global const scalar *p, long next) {
  TOUCH(p + next);
  return get(p, 1, WHOLE);
}

INLINE scalar dot_line(__global const scalar *line, long stride, __global const scalar *x, long x_stride, long from, long to, long next, int flags) {
  scalar sum = 0;
  if (stride == 1 && x_stride == 1 && to - from >= PACK + NEAR) {
    const long length = (to - from - NEAR) / PACK * PACK, start = flags & BACKWARD ? to - length : from;
    vec sums = 0;
    for (long j = start; j < start + length; j += PACK)
      sums += mul_add_vec(conj_vec(flags & CONJUGATE, get_ahead(line + j, next)), get(x + j, 1, WHOLE), (vec)0);
    sum = sum_of(sums);
    if (flags & BACKWARD) to -= length;
    else from += length;
  }
  for (long k = 0; k < to - from; k++) {
    const long j = flags & BACKWARD ? to - 1 - k : from + k;
    sum = mul_add(conj_if(flags & CONJUGATE, line[j * stride]), x[j * x_stride], sum);
  }
  return sum;
}

// Packs keep their places in x from line to line, so that each is loaded as it was stored.
INLINE void subtract_line(__global const scalar *line, long stride, __global scalar *x, long x_stride, long from, long to, scalar by, long next, int flags) {
  const bool packs = stride == 1 && x_stride == 1 && to - from >= 2 * PACK;
  const long start = packs ? (from + PACK - 1) / PACK * PACK : to, end = packs ? to / PACK * PACK : to;
  for (long j = from; j < start; j++) x[j * x_stride] = mul_add(conj_if(flags & CONJUGATE, line[j * stride]), -by, x[j * x_stride]);
  for (long j = start; j < end; j += PACK)
    put(x + j, 1, WHOLE, mul_add_vec(conj_vec(flags & CONJUGATE, get_ahead(line + j, next)), splat(-by), get(x + j, 1, WHOLE)));
  for (long j = end; j < to; j++) x[j] = mul_add(conj_if(flags & CONJUGATE, line[j]), -by, x[j]);
}

__kernel GROUP(1) void trsv(LINES_ARGS, __global scalar *x, long4 x_layout, int flags, uint matrices, uint each) {
  for (long matrix = get_group_id(0) * each; matrix < min((long)(get_group_id(0) + 1) * each, (long)matrices); matrix++) {
    const lines l = LINES(matrix);
    __global scalar *own_x = VECTOR(x, matrix);
    for (long step = 0; step < l.n; step++) {
      const long i = row_of(l, step, flags);
      const long2 span = span_of(l, i);
      const long from = l.below > 0 ? span.x : i + 1, to = l.below > 0 ? i : span.y;
      const long next = soon(l, i, flags & BACKWARD ? -4 : 4);
      scalar v = own_x[i * x_layout.z];
      if (!(flags & TRANSPOSED)) v -= dot_line(line(l, i), l.stride, own_x, x_layout.z, from, to, next, flags);
      if (!(flags & UNIT)) v = divide(v, divisor_of(conj_if(flags & CONJUGATE, *element(l, i, i))));
      own_x[i * x_layout.z] = v;
      if (flags & TRANSPOSED) subtract_line(line(l, i), l.stride, own_x, x_layout.z, from, to, v, next, flags);
    }
  }
}
