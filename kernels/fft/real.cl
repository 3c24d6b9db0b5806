// The steps that turn a complex transform into a real, cosine or sine one, and the step of a filtered pass.
//
// Each is the Fourier transform of a real sequence. STEP_SAMPLES relates that sequence to the n points in memory, and
// STEP_BINS does the same for the lower half of its spectrum:
//
//   kind     the sequence                                        bin k
//   FOURIER  the points                                          a complex element
//   TYPE1    the points and their mirror image, even or odd      point k is its real or imaginary part
//   TYPE2    the even points, then the odd ones backwards        turned, it holds points k and n-k
//   TYPE4    as for TYPE2, the odd ones negated, and all turned  turned, it holds a point or two
//
// A sine transform of type 2 or 4 is the cosine one with the odd samples negated and the bins reversed. A sequence of
// even length is halved: two samples make one complex element, and bins k and length-k are untangled together.
//
// A kernel supplies the types Line and Filter, and the functions that read and write them.
//
// REAL_KIND, HALVED  optional: the fields kind and halved of any pass with a real step, for the reason in element.cl

#ifndef REAL_KIND
#define REAL_KIND pass->kind
#define HALVED pass->halved
#endif

#define SQRT2 LITERAL(1.41421356237309504880)

INLINE Complex root_of(const Pass *pass, __global const real2 *table, Index k) {
  return from_pair(LONG_LINES ? split_root(table, pass->root_shift, k) : entry(table, k));
}

INLINE Index mirror_of(const Pass *pass, Index k) { return k == 0 ? 0 : pass->length - k; }

typedef struct {
  Complex own, mirror;
} Twins;

// From elements k and length-k of a halved sequence's transform, twice its bins k and length-k. From bins length-k and
// k, it gives the elements k and length-k whose forward transform is the sequence.
INLINE Twins untangle(const Pass *pass, Index k, Complex own, Complex mirror) {
  const Complex even = plus(own, conjugate(mirror));
  const Complex odd = times(turned(minus(own, conjugate(mirror))), root_of(pass, pass->roots, k));
  const Twins twins = {plus(even, odd), conjugate(minus(even, odd))};
  return twins;
}

INLINE Index sample_place(const Pass *pass, Index t) {
  if (REAL_KIND == KIND_FOURIER) return t;
  return 2 * t < pass->points ? 2 * t : 2 * (pass->points - t) - 1;
}

INLINE Lanes signed_sample(const Pass *pass, Index t, Lanes x) {
  return pass->sine != (REAL_KIND == KIND_TYPE4) && 2 * t >= pass->points ? -x : x;
}

INLINE Index bin_place(const Pass *pass, Index k) { return pass->sine ? pass->points - 1 - k : k; }

// An orthonormal transform gives the points that have no mirror image a weight of their own.
INLINE Lanes weigh_edge(const Pass *pass, bool edge, Lanes x, real weight) { return pass->ortho && edge ? x * weight : x; }

INLINE Lanes get_sample(const Pass *pass, const Line *in, Index t) {
  if (REAL_KIND != KIND_TYPE1) return signed_sample(pass, t, read_real(in, sample_place(pass, t)));
  const Index i = min(t, 2 * pass->length - t);
  const bool edge = i == 0 || i == pass->length;
  if (!pass->sine) return weigh_edge(pass, edge, read_real(in, i), SQRT2);
  if (edge) return (Lanes)(0);
  return i == t ? read_real(in, i - 1) : -read_real(in, i - 1);
}

INLINE void put_sample(const Pass *pass, const Line *out, Index t, Lanes x) {
  write_real(out, sample_place(pass, t), signed_sample(pass, t, x));
}

INLINE Complex get_bin(const Pass *pass, const Line *in, Index k) {
  if (REAL_KIND == KIND_FOURIER) {
    const Complex bin = read_complex(in, k);
    return k == 0 || 2 * k == pass->points ? from_real(bin.re) : bin;
  }
  const Lanes low = read_real(in, bin_place(pass, k));
  if (k == 0) return from_real(weigh_edge(pass, true, low, SQRT2));
  return conjugate(times(make_complex(low, read_real(in, bin_place(pass, pass->points - k))), root_of(pass, pass->turns, k)));
}

// twice is twice bin k.
INLINE void put_bin(const Pass *pass, const Line *out, Index k, Complex twice) {
  const Complex bin = scaled(twice, LITERAL(0.5));
  if (REAL_KIND == KIND_FOURIER) {
    write_complex(out, k, bin);
  } else if (REAL_KIND == KIND_TYPE1) {
    const bool edge = k == 0 || k == pass->length;
    if (!pass->sine) write_real(out, k, weigh_edge(pass, edge, bin.re, SQRT2 / 2));
    else if (!edge) write_real(out, k - 1, -bin.im);
  } else {
    const Complex points = times(twice, root_of(pass, pass->turns, k));
    write_real(out, bin_place(pass, k), weigh_edge(pass, k == 0, points.re, SQRT2 / 2));
    if (k > 0 && 2 * k < pass->points) write_real(out, bin_place(pass, pass->points - k), -points.im);
  }
}

// Element j of the complex signal.
INLINE Complex load_real_step(const Pass *pass, const Line *in, Index j) {
  if (pass->in.step == STEP_BINS) {
    const Index mirror = pass->length - j;
    if (HALVED) return untangle(pass, j, get_bin(pass, in, mirror), get_bin(pass, in, j)).own;
    return signed_by(get_bin(pass, in, min(j, mirror)), j < mirror ? -1 : 1);
  }
  if (REAL_KIND == KIND_TYPE4) {
    const Lanes upper = HALVED ? -get_sample(pass, in, j + pass->length) : (Lanes)(0);
    return times(make_complex(get_sample(pass, in, j), upper), root_of(pass, pass->roots, j));
  }
  if (!HALVED) {
    const Lanes x = get_sample(pass, in, j);
    return from_real(pass->windowed ? x * ((__global const real *)pass->in.table)[j] : x);
  }
  if (REAL_KIND != KIND_FOURIER) return make_complex(get_sample(pass, in, 2 * j), get_sample(pass, in, 2 * j + 1));
  const Complex z = read_pair(in, j);
  if (!pass->windowed) return z;
  const real2 weights = entry(pass->in.table, j);
  return make_complex(z.re * weights.x, z.im * weights.y);
}

// Whether the store takes only the lower half of the transform, and if halved, each element with its mirror image.
INLINE bool stores_half(const Pass *pass) { return pass->out.step == STEP_BINS && REAL_KIND != KIND_TYPE4; }

// How many elements the store takes.
INLINE Index stored_count(const Pass *pass) { return stores_half(pass) ? pass->length / 2 + 1 : pass->length; }

// Stores whatever comes of element k of the transform.
INLINE void store_real_step(const Pass *pass, const Line *out, Index k, Complex z, Complex mirror) {
  if (pass->out.step == STEP_SAMPLES) {
    if (!HALVED) {
      put_sample(pass, out, k, z.re);
    } else if (REAL_KIND == KIND_FOURIER) {
      write_pair(out, k, z);
    } else {
      put_sample(pass, out, 2 * k, z.re);
      put_sample(pass, out, 2 * k + 1, z.im);
    }
  } else if (REAL_KIND == KIND_TYPE4) {
    const Complex points = times(plus(z, z), root_of(pass, pass->turns, k));
    write_real(out, bin_place(pass, HALVED ? 2 * k : k), points.re);
    if (HALVED) write_real(out, bin_place(pass, pass->points - 1 - 2 * k), -points.im);
  } else if (HALVED) {
    const Twins bins = untangle(pass, k, z, mirror);
    put_bin(pass, out, k, bins.own);
    put_bin(pass, out, pass->length - k, bins.mirror);
  } else {
    put_bin(pass, out, k, k == 0 ? from_real(z.re + z.re) : plus(z, z));
  }
}

// Elements k and length-k of the input to a filtered pass's second transform, from those of the first's result. The
// second transform gives the conjugate of the circular convolution, times the number of points.
INLINE Twins filter_twins(const Pass *pass, const Filter *filter, Index k, Complex z, Complex mirror) {
  if (HALVED) {
    const Twins bins = untangle(pass, k, scaled(z, LITERAL(0.5)), scaled(mirror, LITERAL(0.5)));
    return untangle(pass, k, times(bins.mirror, conjugate(read_filter(filter, pass->length - k))),
                    times(bins.own, conjugate(read_filter(filter, k))));
  }
  const Index other = mirror_of(pass, k);
  if (pass->kind == KIND_COMPLEX) {
    const Twins twins = {weigh_out(z, read_filter(filter, k)), weigh_out(mirror, read_filter(filter, other))};
    return twins;
  }
  const Complex weight = signed_by(read_filter(filter, min(k, other)), k <= other ? 1 : -1);
  const Twins twins = {weigh_out(z, weight), weigh_out(mirror, conjugate(weight))};
  return twins;
}
