// Folds a window of weighted samples into each sample of dst. The window starts `left` pixels and `top` rows before it.
//
// RANK  0 for the weighted sum. 1 for the least of the samples whose weight is 1, or the greatest of those whose weight
//       is -1, passing over NaN.

#if RANK
#define NOTHING NAN
INLINE pack fold(pack so_far, float weight, pack v) {
  return weight == 0 ? so_far : select(so_far, v, (weight * v < weight * so_far) | (so_far != so_far));
}
#else
#define NOTHING 0
INLINE pack fold(pack so_far, float weight, pack v) { return weight * v + so_far; }
#endif
