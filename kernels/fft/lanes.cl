// A pass (see pass.cl) of any length up to CELLS, for a CPU.
//
// A group is one work-item. It takes `run` bundles of LANES signals in turn: it gathers a bundle into local memory
// with a signal in each vector lane, so that the butterflies need no shuffles, transforms it there and scatters it
// back. Spare lanes of the last bundle repeat its last signal. Local memory is used, and not private, because the
// runtime states its size, while that of a worker's stack is unknown. Every function that is given local memory must
// be inlined: otherwise PoCL lets it work on a different copy of the array than the kernel does.
//
// CELLS  the longest signal
// LEAF   the most elements of a bundle that stay in the first-level cache

// A twiddle is the product of a fine root, e mod FINE, and a coarse one.
#define FINE 16

typedef struct {
  Starts in, out, index;
  long least_index, greatest_index;
} Bundle;

static void find_bundle(Bundle *b, const Pass *pass, long first_signal) {
  b->least_index = LONG_MAX;
  b->greatest_index = 0;
  for (int l = 0; l < LANES; l++) {
    const Place at = locate(pass, min(first_signal + l, pass->signals - 1));
    b->in.at[l] = at.in;
    b->out.at[l] = at.out;
    b->index.at[l] = at.index;
    b->least_index = min(b->least_index, at.index);
    b->greatest_index = max(b->greatest_index, at.index);
  }
  classify(&b->in);
  classify(&b->out);
  classify(&b->index);
}

// The number of elements of a signal with this index whose positions lie below the limit.
INLINE int count_below(long limit, long index, long span, int length) {
  return clamp((limit - index + span - 1) / span, 0L, (long)length);
}

// The weights of element e. All lanes are below the limit if whole.
INLINE Complex weights(__global const real2 *table, const Bundle *b, long shift, long limit, bool whole) {
  if (whole && b->index.same) return from_pair(table[b->least_index + shift]);
  if (whole && b->index.adjacent) return load_adjacent(table + b->least_index + shift);
  return gather(table + shift, &b->index, &b->index, shift, limit);
}

INLINE void load_bundle(__local Complex *tile, int length, const Pass *pass, const Bundle *b,
                        __global const real2 *src, __global const real2 *table) {
  const End in = pass->in;
  const int whole = count_below(in.limit, b->greatest_index, pass->span, length);
  const int some = count_below(in.limit, b->least_index, pass->span, length);
  int e = 0;
  if (b->in.adjacent) {
    for (; e < whole; e++) tile[e] = signed_by(load_adjacent(src + b->in.at[0] + e * in.stride), in.sign);
  } else if (in.stride == 1) {
    for (; e + PAIRS <= whole; e += PAIRS) {
      Lanes v[LANES];
      UNROLL for (int l = 0; l < LANES; l++) v[l] = load_vector(src + b->in.at[l] + e);
      transpose(v);
      UNROLL for (int i = 0; i < PAIRS; i++) tile[e + i] = signed_by(make_complex(v[2 * i], v[2 * i + 1]), in.sign);
    }
  }
  for (; e < some; e++)
    tile[e] = signed_by(gather(src + e * in.stride, &b->in, &b->index, e * pass->span, in.limit), in.sign);
  for (; e < length; e++) tile[e] = zero();
  if (in.step == STEP_WEIGH)
    for (e = 0; e < some; e++) tile[e] = weigh_in(tile[e], weights(table, b, e * pass->span, in.limit, e < whole));
}

// Runs the stages depth first: each block of at most LEAF elements is finished before the next is begun.
INLINE void transform(__local Complex *tile, int length, ulong radices, __global const real2 *roots) {
  int leaf = length;
  for (ulong rest = radices; leaf > LEAF; rest >>= RADIX_BITS) leaf /= first_radix(rest);
  for (int start = 0; start < length; start += leaf) {
    int block = length, root_step = 1;
    for (ulong rest = radices; rest; rest >>= RADIX_BITS) {
      const int radix = first_radix(rest), gap = block / radix;
      if (block <= leaf || start % block == 0)
        run_stage(radix, tile + start, max(block, leaf), gap, 0, 1, roots, root_step);
      block = gap;
      root_step *= radix;
    }
  }
}

// Sets powers[i] to root number index·unit·i for i below count, looking up only the powers of two.
INLINE void fill_powers(__local Complex *powers, int count, int unit, const Pass *pass, const Bundle *b,
                        __global const real2 *table) {
  powers[0] = from_pair((real2)(1, 0));
  for (int top = 1; top < count; top *= 2) {
    real2 roots[LANES];
    for (int l = 0; l < LANES; l++) roots[l] = split_root(table, pass->root_shift, b->index.at[l] * (unit * top));
    const Complex ratio = separate(LOAD_LANES(0, (real *)roots), LOAD_LANES(1, (real *)roots));
    for (int i = top; i < min(2 * top, count); i++) powers[i] = times(powers[i - top], ratio);
  }
}

INLINE void store_bundle(__local Complex *tile, __local Complex *powers, int length,
                         __global const int *order, const Pass *pass, const Bundle *b, __global real2 *dst,
                         __global const real2 *table, bool streaming) {
  const End out = pass->out;
  const int whole = count_below(out.limit, b->greatest_index, pass->span, length);
  const int some = count_below(out.limit, b->least_index, pass->span, length);
  const bool twiddled = out.step == STEP_TWIDDLE;
  if (twiddled) {
    fill_powers(powers, min(FINE, length), 1, pass, b, table);
    fill_powers(powers + FINE, (length + FINE - 1) / FINE, FINE, pass, b, table);
  } else if (out.step == STEP_WEIGH) {
    for (int e = 0; e < some; e++)
      tile[order[e]] = weigh_out(tile[order[e]], weights(table, b, e * pass->span, out.limit, e < whole));
  }
#define RESULT(e)                                                                                              \
  signed_by(twiddled ? times(tile[order[e]], times(powers[(uint)(e) % FINE], powers[FINE + (uint)(e) / FINE])) \
                     : tile[order[e]],                                                                         \
            out.sign)

  int e = 0;
  if (b->out.adjacent) {
    streaming &= is_aligned(dst + b->out.at[0]) && out.stride % PAIRS == 0;
    for (; e < whole; e++) store_adjacent(RESULT(e), dst + b->out.at[0] + e * out.stride, streaming);
  } else if (out.stride == 1) {
    for (int l = 0; l < LANES; l++) streaming &= is_aligned(dst + b->out.at[l]);
    for (; e + PAIRS <= whole; e += PAIRS) {
      Lanes v[LANES];
      UNROLL for (int i = 0; i < PAIRS; i++) {
        const Complex z = RESULT(e + i);
        v[2 * i] = z.re;
        v[2 * i + 1] = z.im;
      }
      transpose(v);
      UNROLL for (int l = 0; l < LANES; l++) store_vector(v[l], dst + b->out.at[l] + e, streaming);
    }
  }
  for (; e < some; e++) scatter(RESULT(e), dst + e * out.stride, &b->out, &b->index, e * pass->span, out.limit);
}

__kernel GROUP(1) void fft(INPLACE_ARGUMENTS, const int run, const int streaming) {
  __local Complex tile[CELLS], powers[FINE + (CELLS + FINE - 1) / FINE];
  const Pass pass = UNPACK_PASS;
  const long first = (long)get_group_id(0) * run * LANES, end = min(first + run * LANES, pass.signals);
  for (long signal = first; signal < end; signal += LANES) {
    Bundle bundle;
    find_bundle(&bundle, &pass, signal);
    load_bundle(tile, length, &pass, &bundle, src, in_table);
    transform(tile, length, radices, twiddles);
    store_bundle(tile, powers, length, order, &pass, &bundle, dst, out_table, streaming);
  }
}
