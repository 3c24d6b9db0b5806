// Division of many values by one, with no overflow on the way to a result that fits.

// x/d is x·turn/size, by Smith's method.
typedef struct {
  scalar turn;
  real size, inverse;
} divisor;

INLINE divisor divisor_of(scalar d) {
#if COMPLEX
  const bool flat = fabs(d.x) >= fabs(d.y);
  const real larger = flat ? d.x : d.y, smaller = flat ? d.y : d.x, ratio = smaller == 0 ? 0 : smaller / larger;
  const real size = larger + smaller * ratio;
  return (divisor){flat ? (scalar)(1, -ratio) : (scalar)(ratio, -1), size, 1 / size};
#else
  return (divisor){1, d, 1 / d};
#endif
}

// A product with the inverse and one correction are as good as a division, and sooner done. An inverse that
// overflows or vanishes, and a result that is not finite, need the division itself.
INLINE real divide_part(real x, divisor d) {
  const real guess = x * d.inverse, better = fma(fma(-guess, d.size, x), d.inverse, guess);
  return isfinite(better) && isnormal(d.inverse) ? better : x / d.size;
}

INLINE scalar divide(scalar x, divisor d) {
#if COMPLEX
  x = scale_add(d.turn, x, (scalar)0);
  return (scalar)(divide_part(x.x, d), divide_part(x.y, d));
#else
  return divide_part(x, d);
#endif
}

INLINE vec divide_vec(vec x, divisor d) { return (COMPLEX ? scale_add_vec(d.turn, x, (vec)0) : x) / d.size; }
