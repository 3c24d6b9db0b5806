// A pass (see pass.cl) of any length up to CELLS, for a CPU.
//
// A group is one work-item. It takes `run` bundles of LANES signals in turn: it gathers a bundle into local memory
// with a signal in each vector lane, so that the butterflies need no shuffles, transforms it there and scatters it
// back. Spare lanes of the last bundle repeat its last signal. Local memory is used, and not private, because the
// runtime states its size, while that of a worker's stack is unknown. Every function that is given local memory must
// be inlined: otherwise PoCL lets it work on a different copy of the array than the kernel does.
//
// Filters and real steps copy from one tile to another, so their signals are at most half as long. Only the steps of a real
// Fourier transform of even length, with no window, work in place.
//
// CELLS  the longest signal
// LEAF   the most elements of a bundle that stay in the first-level cache

// A twiddle is the product of a fine root, e mod FINE, and a coarse one.
#define FINE 16

typedef struct {
  Starts in, out, filter, index;
  long least_index, greatest_index;
} Bundle;

static void find_bundle(Bundle *b, const Pass *pass, long first_signal) {
  const long last_signal = first_signal + LANES - 1;
  if (last_signal < pass->signals && (last_signal < pass->counts[0] || first_signal % pass->counts[0] + LANES <= pass->counts[0])) {
    // The bundle runs along the first batch dimension. For short signals, locating each would cost more than the rest.
    const Place at = locate(pass, first_signal);
    space_evenly(&b->in, at.in, pass->in.batch[0]);
    space_evenly(&b->out, at.out, pass->out.batch[0]);
    space_evenly(&b->filter, at.filter, pass->filter.batch[0]);
    space_evenly(&b->index, at.index, pass->index_dim == 0 ? pass->slide : 0);
    b->least_index = at.index;
    b->greatest_index = b->index.at[LANES - 1];
    return;
  }
  b->least_index = LONG_MAX;
  b->greatest_index = 0;
  for (int l = 0; l < LANES; l++) {
    const Place at = locate(pass, min(first_signal + l, pass->signals - 1));
    b->in.at[l] = at.in;
    b->out.at[l] = at.out;
    b->filter.at[l] = at.filter;
    b->index.at[l] = at.index;
    b->least_index = min(b->least_index, at.index);
    b->greatest_index = max(b->greatest_index, at.index);
  }
  classify(&b->in);
  classify(&b->out);
  classify(&b->filter);
  classify(&b->index);
}

// The number of elements of a signal with this index whose positions lie below the limit.
INLINE int count_below(long limit, long index, long span, int length) {
  return clamp((limit - index + span - 1) / span, 0L, (long)length);
}

typedef struct {
  int from, to;
} Range;

// The elements that exist in all lanes, given the least and the greatest index; with those swapped, in any lane.
INLINE Range range_of(const Pass *pass, const End *end, int count, long least, long greatest) {
  Range range = {0, count};
  if (end->bounded) {
    range.from = max((int)end->skip, count_below(end->first, least, pass->span, count));
    range.to = max(range.from, count_below(end->limit, greatest, pass->span, count));
  }
  return range;
}

INLINE bool holds(Range range, int e) { return e >= range.from && e < range.to; }

// Runs a statement for each e below count that lies outside [from, to).
#define EACH_OUTSIDE(e, from, to, count) for (int e = (from) > 0 ? 0 : (to); e < (count); e = e + 1 == (from) ? (to) : e + 1)

// The elements of a signal in memory.
INLINE int count_at(const Pass *pass, const End *end) {
  if (!is_real_step(end)) return pass->length;
  return parts_of(pass, end) == 1 ? pass->points : pass->points / 2 + 1;
}

// Whether load_short and store_short serve a bundle, given the elements that fill a vector.
INLINE bool is_short(const End *end, const Starts *starts, int count, int each) {
  return count < each && end->stride == 1 && starts->step == count && !end->bounded;
}

INLINE void keep(__local Lanes *cells, int parts, int e, Complex z, real sign) {
  cells[e * parts] = z.re;
  if (parts == 2) cells[2 * e + 1] = z.im * sign;
}

INLINE void load_bundle(__local Complex *tile, int parts, const Pass *pass, const Bundle *b, __global const real *src) {
  const End in = pass->in;
  __local Lanes *cells = (__local Lanes *)tile;
  const int count = count_at(pass, &in), each = LANES / parts;
  const Range whole = range_of(pass, &in, count, b->least_index, b->greatest_index);
  const Range some = range_of(pass, &in, count, b->greatest_index, b->least_index);
  int done = whole.from;
  if (b->in.step == 1) {
    for (; done < whole.to; done++)
      keep(cells, parts, done, load_adjacent(src + (b->in.at[0] + done * in.stride) * parts, parts), in.sign);
  } else if (is_short(&in, &b->in, count, each)) {
    Lanes v[LANES];
    load_short(v, src + b->in.at[0] * parts, count * parts);
    transpose(v);
    UNROLL for (int i = 0; i < LANES; i++)
      if (i < count * parts) cells[i] = i % parts ? v[i] * in.sign : v[i];
    done = count;
  } else if (in.stride == 1) {
    __global const real *from[LANES];
    UNROLL for (int l = 0; l < LANES; l++) from[l] = src + b->in.at[l] * parts;
    for (; done < whole.to && whole.from + each <= whole.to; done += each) {
      done = min(done, whole.to - each); // The last vector overlaps the one before.
      Lanes v[LANES];
      UNROLL for (int l = 0; l < LANES; l++) v[l] = load_vector(from[l] + (long)done * parts);
      transpose(v);
      UNROLL for (int i = 0; i < LANES; i++) cells[done * parts + i] = i % parts ? v[i] * in.sign : v[i];
    }
  }
  EACH_OUTSIDE(e, whole.from, done, count) {
    __global const real *from = src + e * in.stride * parts;
    keep(cells, parts, e, holds(some, e) ? gather(from, parts, &b->in, &pass->in, &b->index, e * pass->span) : zero(), in.sign);
  }
  if (parts == 2 && in.step == STEP_WEIGH)
    for (int e = 0; e < some.to; e++)
      tile[e] = weigh_in(tile[e], look_up(&pass->in, &b->index, e * pass->span, e < whole.to));
}

// Returns where a bundle starts, and sets the bytes by which to step through it. They are 0 if no one step covers it.
INLINE __global const char *stream_of(long *jump, const Pass *pass, const End *end, __global const real *array, long start, long step) {
  const int size = parts_of(pass, end) * sizeof(real), count = count_at(pass, end);
  const bool following = end->stride == 1 && step > 0 && step <= count + 2;
  *jump = following ? LANES * step * size / pass->length : step == 1 ? end->stride * size : 0;
  return (__global const char *)array + start * size;
}

// Transforms each `length` of the tile's `total` elements. The stages run depth first: each block of at most LEAF elements is
// finished before the next is begun.
INLINE void transform(__local Complex *tile, int total, int length, ulong radices, __global const real2 *roots, Turns *turns) {
  int leaf = total;
  for (ulong rest = radices; leaf > LEAF; rest >>= RADIX_BITS) leaf /= first_radix(rest);
  for (int start = 0; start < total; start += leaf) {
    int block = length;
    for (ulong rest = radices; rest; rest >>= RADIX_BITS) {
      const int radix = first_radix(rest), gap = block / radix;
      if (block <= leaf || start % block == 0)
        run_stage(radix, tile + start, max(block, leaf), gap, roots + length - block, turns);
      block = gap;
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

INLINE Complex bin(bool twiddled, __local const Complex *tile, __local const Complex *powers, __global const int *order, uint e) {
  return twiddled ? times(tile[order[e]], times(powers[e % FINE], powers[FINE + e / FINE])) : tile[order[e]];
}

// Stores bins from `done` on in whole vectors, for signals that start `step` reals apart. It returns the first that is left.
INLINE int store_rows(bool twiddled, __local const Complex *tile, __local const Complex *powers, __global const int *order,
                      const Pass *pass, __global real *to, long step, int done, int count) {
  for (to += 2 * done; done + PAIRS <= count; done += PAIRS, to += LANES) {
    Lanes v[LANES];
    UNROLL for (int i = 0; i < PAIRS; i++) {
      const Complex z = outgoing(pass, bin(twiddled, tile, powers, order, done + i));
      v[2 * i] = z.re, v[2 * i + 1] = z.im;
    }
    transpose(v);
    UNROLL for (int l = 0; l < LANES; l++) store_vector(v[l], to + l * step);
  }
  return done;
}

// Unless the tile is in order, complex element e is at order[e], and so are reals 2e and 2e+1.
INLINE void store_bundle(__local Complex *tile, int parts, bool in_order, __local Complex *powers, __global const int *order,
                         const Pass *pass, const Bundle *b, __global real *dst) {
  const Pass own = *pass;
  const End out = own.out;
  const int count = count_at(pass, &out), each = LANES / parts;
  const Range whole = range_of(pass, &out, count, b->least_index, b->greatest_index);
  const Range some = range_of(pass, &out, count, b->greatest_index, b->least_index);
  const bool twiddled = parts == 2 && out.step == STEP_TWIDDLE;
  if (twiddled) {
    fill_powers(powers, min(FINE, count), 1, pass, b, out.table);
    fill_powers(powers + FINE, (count + FINE - 1) / FINE, FINE, pass, b, out.table);
  } else if (parts == 2 && out.step == STEP_WEIGH) {
    for (int e = 0; e < some.to; e++)
      tile[order[e]] = weigh_out(tile[order[e]], look_up(&pass->out, &b->index, e * pass->span, e < whole.to));
  }
#define RESULT(e) \
  outgoing(&own, parts == 1 ? from_real(((__local Lanes *)tile)[in_order ? e : 2 * order[(e) >> 1] + ((e) & 1)]) \
                 : in_order ? tile[e] : bin(twiddled, tile, powers, order, e))

  int done = whole.from;
  if (b->out.step == 1) {
    for (; done < whole.to; done++)
      store_adjacent(RESULT(done), dst + (b->out.at[0] + done * out.stride) * parts, parts);
  } else if (out.stride == 1) {
    const bool brief = is_short(&out, &b->out, count, each);
    // The usual cases have loops with no tests in them.
    if (!in_order && b->out.step != UNEVEN && done * parts % 2 == 0) {
      __global real *to = dst + parts * b->out.at[0];
      Pass pairs = own;
      if (parts == 1) pairs.out.sign = 1;
      if (twiddled) done = store_rows(true, tile, powers, order, &pairs, to, 2 * b->out.step, done, whole.to);
      else done = store_rows(false, tile, powers, order, &pairs, to, parts * b->out.step, done * parts / 2, whole.to * parts / 2) * 2 / parts;
    }
    for (; done < whole.to && (brief || whole.from + each <= whole.to); done = min(done + each, count)) {
      if (!brief) done = min(done, whole.to - each);
      Lanes v[LANES];
      UNROLL for (int i = 0; i < LANES; i += parts) {
        const int e = min(done + i / parts, count - 1);
        const Complex z = RESULT(e);
        v[i + parts - 1] = z.im;
        v[i] = z.re;
      }
      transpose(v);
      if (brief) store_short(v, dst + b->out.at[0] * parts, count * parts);
      else UNROLL for (int l = 0; l < LANES; l++) store_vector(v[l], dst + (b->out.at[l] + done) * parts);
    }
  }
  EACH_OUTSIDE(e, whole.from, done, some.to) {
    if (e >= some.from) scatter(RESULT(e), dst + e * out.stride * parts, parts, &b->out, &pass->out, &b->index, e * pass->span);
  }
}

// Takes each `count` signals that lie end to end as one, which a lane loads and stores at a stretch.
INLINE Pass join(Pass pass, int count) {
  pass.length *= count;
  pass.in.batch[0] *= count;
  pass.out.batch[0] *= count;
  pass.signals /= count;
  pass.counts[0] /= count;
  return pass;
}

// `joinable` divides `run`. If it is more than 1, so many signals fit LEAF.
__kernel GROUP(1) void fft(INPLACE_ARGUMENTS, const long run, const long joinable) {
  __local Complex tiles[CELLS + 2], powers[FINE + (CELLS + FINE - 1) / FINE];
  const Pass given = UNPACK_PASS;
  const long start = (long)get_group_id(0) * run * LANES, stop = min(start + run * LANES, given.signals);
  const int joined = stop % joinable == 0 ? joinable : 1;
  // The address of `pass` escapes, so the compiler must reload its fields after every store. It can keep those of `own`.
  const Pass pass = join(given, joined), own = join(given, joined);
  const int length = own.length;
  const bool filtered = own.filter.step == STEP_WEIGH;
  const bool paired = own.kind == KIND_FOURIER && own.halved, staged = is_real_step(&own.in) && (!paired || own.windowed);
  for (long signal = start / joined, end = stop / joined; signal < end; signal += LANES) {
    Bundle bundle;
    find_bundle(&bundle, &pass, signal);
    __local Complex *tile = tiles, *spare = tiles + length + 1;

    if (parts_of(&own, &own.in) == 1) load_bundle(staged ? spare : tile, 1, &pass, &bundle, (__global const real *)src);
    else load_bundle(staged ? spare : tile, 2, &pass, &bundle, (__global const real *)src);
    const Line in = {(__local Lanes *)(staged ? spare : tile)};
    if (own.in.step == STEP_BINS && own.halved) {
      for (int k = 0; 2 * k <= length; k++) {
        const Twins twins = untangle(&own, k, get_bin(&own, &in, length - k), get_bin(&own, &in, k));
        tile[length - k] = twins.mirror;
        tile[k] = twins.own;
      }
    } else if (staged) {
      for (int j = 0; j < length; j++) tile[j] = load_real_step(&own, &in, j);
    }

    Turns turns = {.left = length};
    const long next = signal + LANES < end ? locate(&pass, signal + LANES).in : bundle.in.at[0];
    turns.in = stream_of(&turns.in_jump, &own, &own.in, (__global const real *)src, next, bundle.in.step);
    const bool cached = src == dst && bundle.in.at[0] == bundle.out.at[0]; // The load has just fetched the output.
    turns.out = stream_of(&turns.out_jump, &own, &own.out, (__global const real *)dst, bundle.out.at[0],
                          cached ? UNEVEN : bundle.out.step);
    for (int round = 0; round <= filtered; round++) {
      if (round > 0) {
        const Filter filter = {&pass.filter, &bundle.filter};
        for (int k = 0; 2 * k <= length; k++) {
          const int other = mirror_of(&own, k);
          const Twins twins = filter_twins(&own, &filter, k, tile[order[k]], tile[order[other]]);
          spare[other] = twins.mirror;
          spare[k] = twins.own;
        }
        tile = spare;
        spare = tiles;
      }
      transform(tile, length, given.length, radices, twiddles, &turns);
    }

    const bool in_order = is_real_step(&own.out) && !paired;
    if (paired && own.out.step == STEP_BINS) {
      for (int k = 0; 2 * k <= length; k++) {
        const Twins twice = untangle(&own, k, tile[order[k]], tile[order[mirror_of(&own, k)]]);
        tile[order[k]] = scaled(twice.own, LITERAL(0.5));
        tile[order[length - k]] = scaled(twice.mirror, LITERAL(0.5));
      }
    } else if (in_order) {
      const Line out = {(__local Lanes *)spare};
      for (int k = 0; k < stored_count(&own); k++)
        store_real_step(&own, &out, k, tile[order[k]], tile[order[mirror_of(&own, k)]]);
      tile = spare;
    }
    if (parts_of(&own, &own.out) == 1) store_bundle(tile, 1, in_order, powers, order, &pass, &bundle, (__global real *)dst);
    else store_bundle(tile, 2, in_order, powers, order, &pass, &bundle, (__global real *)dst);
  }
}
