// The ends of a pass that may have a real transform around it.
//
// Such a pass is all of Bluestein's algorithm or Rader's, for the Fourier transform of an odd number of real points.
// Its elements come from that transform's first step, outer_load, and go to the other, so the distances at each end are
// in that step's elements. `points` is the real transform's.
//
// ENCLOSED  optional: 1 if every pass of the kernel is such a one, and 0 if none is

#ifndef ENCLOSED
#define ENCLOSED (pass->outer_load != STEP_NONE)
#endif

INLINE Pass outer_pass(const Pass *pass) {
  Pass outer = *pass;
  outer.kind = KIND_FOURIER;
  outer.length = pass->points;
  outer.halved = outer.sine = outer.windowed = outer.in.bounded = outer.out.bounded = false;
  outer.in.step = pass->outer_load == STEP_BINS ? STEP_BINS : STEP_SAMPLES;
  outer.out.step = pass->outer_load == STEP_BINS ? STEP_SAMPLES : STEP_BINS;
  return outer;
}

INLINE Complex load_any(const Pass *pass, __global const real2 *src, Place at, Index e) {
  if (ENCLOSED) {
    const Pass outer = outer_pass(pass);
    return e < outer.length ? weighed_in(pass, load_element(&outer, src, at, e), e) : zero();
  }
  return load_element(pass, src, at, e);
}

INLINE void store_any(const Pass *pass, __global real2 *dst, Place at, Index e, Complex x, Complex mirror) {
  if (ENCLOSED) {
    const Pass outer = outer_pass(pass);
    if (e < stored_count(&outer)) store_element(&outer, dst, at, e, weighed_out(pass, x, e), mirror);
  } else {
    store_element(pass, dst, at, e, x, mirror);
  }
}
