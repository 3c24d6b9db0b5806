// Division of many values by one, with no overflow on the way to a result that fits.

// x/d is x·turn/size, by Smith's method.
typedef struct {
  scalar turn;
  real size, inverse;  // An inverse that overflows or vanishes is NaN.
} divisor;

INLINE divisor divisor_of(scalar d) {
#if COMPLEX
  const bool flat = fabs(d.x) >= fabs(d.y);
  const real larger = flat ? d.x : d.y, smaller = flat ? d.y : d.x, ratio = smaller == 0 ? 0 : smaller / larger;
  const real size = larger + smaller * ratio;
  const scalar turn = flat ? (scalar)(1, -ratio) : (scalar)(ratio, -1);
#else
  const real size = d, turn = 1;
#endif
  return (divisor){turn, size, isnormal(1 / size) ? 1 / size : NAN};
}

// A product with the inverse and one correction are sooner done than a division, and as good if the result is finite.
INLINE scalar divide_quickly(scalar x, divisor d) {
  if (COMPLEX) x = mul(d.turn, x);
  const scalar guess = x * d.inverse;
  return fma(fma(-guess, (scalar)d.size, x), (scalar)d.inverse, guess);
}

INLINE scalar divide(scalar x, divisor d) {
  const scalar quotient = divide_quickly(x, d);
  return is_finite(quotient) ? quotient : (COMPLEX ? scale_add(d.turn, x, (scalar)0) : x) / d.size;
}

INLINE vec divide_vec(vec x, divisor d) { return (COMPLEX ? scale_add_vec(d.turn, x, (vec)0) : x) / d.size; }
