// What the kernels with run-time sizes share: their arguments, and the choice among the stages of inplace_stage.cl.
//
// RADIX_CASES  RADIX_CASE(2) RADIX_CASE(3) …

// twiddles holds those of each stage in turn. radices lists the stages, RADIX_BITS bits each, the first lowest.
// order[k] is where the stages leave bin k.
#define INPLACE_ARGUMENTS PASS_ARGUMENTS, __global const int *restrict order, const ulong radices

INLINE int first_radix(ulong radices) { return radices & ((1 << RADIX_BITS) - 1); }

#define RADIX_CASE(r)                                        \
  case r:                                                    \
    stage##r(x, total, gap, roots, turns);                   \
    break;

INLINE void run_stage(int radix, __local Complex *x, int total, int gap, __global const real2 *roots, Turns *turns) {
  switch (radix) { RADIX_CASES }
}
