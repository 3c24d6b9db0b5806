// Complex arithmetic for every FFT kernel, on one signal or on one signal in each lane of a vector.
//
// LANES  the signals that a value holds: 1, 2, 4, 8 or 16

#if DOUBLE
#define LITERAL(x) x
#else
#define LITERAL(x) x##f
#endif

#if LANES == 1
typedef real Lanes;
#else
typedef JOIN(REAL, LANES) Lanes;
#endif

typedef struct {
  Lanes re, im;
} Complex;

INLINE Complex make_complex(Lanes re, Lanes im) {
  Complex z;
  z.re = re;
  z.im = im;
  return z;
}

INLINE Complex from_pair(real2 p) { return make_complex((Lanes)(p.x), (Lanes)(p.y)); }
INLINE Complex zero(void) { return from_pair((real2)(0, 0)); }

INLINE Complex plus(Complex a, Complex b) { return make_complex(a.re + b.re, a.im + b.im); }
INLINE Complex minus(Complex a, Complex b) { return make_complex(a.re - b.re, a.im - b.im); }
INLINE Complex scaled(Complex a, real s) { return make_complex(a.re * s, a.im * s); }

// a + s·b
INLINE Complex plus_scaled(Complex a, Complex b, real s) {
  return make_complex(b.re * s + a.re, b.im * s + a.im);
}

INLINE Complex times(Complex a, Complex b) {
  return make_complex(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

// -i·a
INLINE Complex turned(Complex a) { return make_complex(a.im, -a.re); }

INLINE Complex conjugate(Complex a) { return make_complex(a.re, -a.im); }
INLINE Complex from_real(Lanes re) { return make_complex(re, (Lanes)(0)); }

// a for sign 1, and its conjugate for sign -1.
INLINE Complex signed_by(Complex a, real sign) { return make_complex(a.re, a.im * sign); }

// The largest power of two in 0 < r < 64, in a form that folds to a constant in an unrolled loop.
#define TOP_BIT(r) ((r) >= 32 ? 32 : (r) >= 16 ? 16 : (r) >= 8 ? 8 : (r) >= 4 ? 4 : (r) >= 2 ? 2 : 1)
