// How a work-item loads and stores one element of a signal, with any step.
//
// A kernel for one pass says which steps it lacks. The optimiser would find out, but only after seconds spent on their copies.
//
// COMPLEX_IN, COMPLEX_OUT  optional: 1 if nothing at that end has a real step

#ifndef COMPLEX_IN
#define COMPLEX_IN 0
#define COMPLEX_OUT 0
#endif

INLINE Complex weighed_in(const Pass *pass, Complex x, long position) {
  return pass->in.step == STEP_WEIGH ? weigh_in(x, from_pair(entry(pass->in.table, position))) : x;
}

INLINE Complex weighed_out(const Pass *pass, Complex x, long position) {
  return pass->out.step == STEP_WEIGH ? weigh_out(x, from_pair(entry(pass->out.table, position))) : x;
}

INLINE Complex load_complex(const Pass *pass, __global const real2 *from, long position) {
  if (is_missing(&pass->in, position)) return zero();
  return weighed_in(pass, signed_by(from_pair(*from), pass->in.sign), position);
}

// STEP_TWIDDLE is left to the caller, who may know a cheaper way to the root than looking it up.
INLINE void store_complex(const Pass *pass, Complex x, __global real2 *to, Index e, long position) {
  if (is_missing(&pass->out, position) || (pass->out.bounded && e < pass->out.skip)) return;
  x = outgoing(pass, weighed_out(pass, x, position));
  *to = (real2)(x.re, x.im);
}

INLINE Complex load_element(const Pass *pass, __global const real2 *src, Place at, Index e) {
  if (!COMPLEX_IN && is_real_step(&pass->in)) {
    const Line in = open_line(pass, &pass->in, src, at.in, at.index);
    return load_real_step(pass, &in, e);
  }
  return load_complex(pass, src + at.in + e * pass->in.stride, at.index + e * pass->span);
}

// e is below stored_count.
INLINE void store_element(const Pass *pass, __global real2 *dst, Place at, Index e, Complex x, Complex mirror) {
  if (!COMPLEX_OUT && is_real_step(&pass->out)) {
    const Line out = open_line(pass, &pass->out, dst, at.out, at.index);
    store_real_step(pass, &out, e, x, mirror);
  } else {
    store_complex(pass, x, dst + at.out + e * pass->out.stride, e, at.index + e * pass->span);
  }
}
