// The operations of expressions that are too long to generate in line. Each name ends with the type of its operands.

// Each operation rounds by itself, as it does on the host.
#pragma OPENCL FP_CONTRACT OFF

// As in Go, the lesser of a number and NaN is NaN, and -0 is less than 0. Complex division is by Smith's method.
#define FLOATING(T, BITS)                                                                               \
  INLINE T lesser_##T(T a, T b) { return a == b ? as_##T(as_##BITS(a) | as_##BITS(b)) : a < b || a != a ? a : b; }  \
  INLINE T greater_##T(T a, T b) { return a == b ? as_##T(as_##BITS(a) & as_##BITS(b)) : a > b || a != a ? a : b; } \
  INLINE int exponent_##T(T a) {                                                                        \
    int exponent;                                                                                       \
    frexp(a, &exponent);                                                                                \
    return isfinite(a) ? exponent : 0;                                                                  \
  }                                                                                                     \
  INLINE T fraction_##T(T a) {                                                                          \
    int exponent;                                                                                       \
    return frexp(a, &exponent);                                                                         \
  }                                                                                                     \
  INLINE T##2 product_##T##2(T##2 a, T##2 b) { return (T##2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }       \
  INLINE T##2 quotient_##T##2(T##2 a, T##2 b) {                                                         \
    if (fabs(b.x) < fabs(b.y)) a = (T##2)(a.y, -a.x), b = (T##2)(b.y, -b.x);                            \
    if (b.y == 0) return a / b.x;                                                                       \
    const T ratio = b.y / b.x;                                                                          \
    return (T##2)(a.x + a.y * ratio, a.y - a.x * ratio) / (b.x + b.y * ratio);                          \
  }

// The last of the bins whose lower edge is at most x, or -1 if x lies outside all the edges. A right guess saves a search.
#define BIN(T)                                                              \
  INLINE long bin_##T(__global const T *edges, T x, int bins, int guess) {  \
    if (edges[guess] <= x && x < edges[guess + 1]) return guess;            \
    if (!(edges[0] <= x && x <= edges[bins])) return -1;                    \
    int first = 0;                                                          \
    for (int left = bins; left > 1; left -= left / 2)                       \
      first += edges[first + left / 2] <= x ? left / 2 : 0;                 \
    return first;                                                           \
  }

FLOATING(float, uint)
BIN(float) BIN(char) BIN(uchar) BIN(short) BIN(ushort) BIN(int) BIN(uint) BIN(long) BIN(ulong)
#if DOUBLE
FLOATING(double, ulong)
BIN(double)
#endif
