// Scaling by alpha and beta, which every BLAS kernel does in the same way.

#define PARTS (1 + COMPLEX)
#if COMPLEX
#define ONE (scalar)(1, 0)
INLINE bool has_nan(scalar z) { return isnan(z.x) || isnan(z.y); }
INLINE bool is_finite(scalar z) { return isfinite(z.x) && isfinite(z.y); }
INLINE scalar real_part(scalar z) { return (scalar)(z.x, 0); }
#else
#define ONE (scalar)1
INLINE bool has_nan(scalar x) { return isnan(x); }
INLINE bool is_finite(scalar x) { return isfinite(x); }
INLINE scalar real_part(scalar x) { return x; }
#endif

// Defines name(s, x, sum) = s·x + sum, for x a scalar or a vector of them. If they are complex, times_i(x) must give i·x.
// A real s leaves the parts separate, so that an Inf in one does not put a NaN in the other.
#if COMPLEX
INLINE scalar scalar_times_i(scalar z) { return (scalar)(-z.y, z.x); }
#define SCALE_ADD(name, type, times_i)           \
  INLINE type name(scalar s, type x, type sum) { \
    sum = s.x * x + sum;                         \
    if (s.y == 0) return sum;                    \
    return s.y * times_i(x) + sum;               \
  }
#else
#define SCALE_ADD(name, type, times_i) \
  INLINE type name(scalar s, type x, type sum) { return s * x + sum; }
#endif
SCALE_ADD(scale_add, scalar, scalar_times_i)

// alpha·sum + beta·old. With beta zero, `old` is not evaluated.
#define FINISHED(old, sum, alpha, beta) scale_add(alpha, sum, is_zero(beta) ? (scalar)0 : scale_add(beta, old, (scalar)0))

INLINE void finish(__global scalar *c, scalar sum, scalar alpha, scalar beta) { *c = FINISHED(*c, sum, alpha, beta); }
