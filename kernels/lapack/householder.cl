// The reflector I − tau·v·vᵀ that maps a column (alpha, x) to (beta, 0), with gonum's signs.
//
// x is measured in a unit that is a power of two near its largest element. So no square overflows or vanishes, and
// the reflector is orthogonal even where elimination has left nothing but subnormal numbers.

#if DOUBLE
typedef ulong bits;
typedef ulong2 bits2;
#define AS_BITS as_ulong
#define AS_REAL as_double
#define LEAST_UNIT 0x1p-1022
#else
typedef uint bits;
typedef uint2 bits2;
#define AS_BITS as_uint
#define AS_REAL as_float
#define LEAST_UNIT 0x1p-126f
#endif

// The power of two at or below the magnitude of x, kept to where its inverse is a normal number too.
INLINE real unit_of(real x) {
  return AS_REAL(clamp(AS_BITS(x) & AS_BITS((real)INFINITY), AS_BITS(LEAST_UNIT), AS_BITS(1 / LEAST_UNIT)));
}

INLINE real inverse_of_unit(real unit) { return AS_REAL(2 * AS_BITS((real)1) - AS_BITS(unit)); }

// v is 1, and then x·shrink·factor.
typedef struct {
  real tau, beta, shrink, factor;
} reflector;

// `squares` is Σ (x/unit)².
INLINE reflector reflector_of(real alpha, real unit, real squares) {
  if (squares == 0) return (reflector){0, alpha, 1, 0};
  const real common = fmax(unit, unit_of(alpha)), shrink = inverse_of_unit(common), head = alpha * shrink, ratio = unit * shrink;
  const real beta = -copysign(sqrt(head * head + squares * ratio * ratio), alpha);
  return (reflector){(beta - head) / beta, beta * common, shrink, 1 / (head - beta)};
}
