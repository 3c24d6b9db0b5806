// The scalar type of a program, and its arithmetic.
//
// DOUBLE   1 for float64 parts, 0 for float32
// COMPLEX  1 if a scalar has an imaginary part

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)

#if DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#else
#define REAL float
#endif

typedef REAL real;
typedef JOIN(REAL, 2) real2;
typedef JOIN(REAL, 4) real4;

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define GROUP(size) __attribute__((reqd_work_group_size(size, 1, 1)))

// This opens a kernel for work-groups of one. PoCL 7 puts barriers in loops that it sees all items take, and for a group of
// one may then run some code twice. After this it sees none.
#define ALONE if (get_local_id(0) > 0) return

// On a CPU these ask for memory ahead of its use, the second only as far as the second-level cache. PoCL's prefetch does nothing.
#if defined(__has_builtin) && (defined(__x86_64__) || defined(__aarch64__))
#define TOUCH(address) __builtin_prefetch((const void *)(size_t)(address))
#define TOUCH_FAR(address) __builtin_prefetch((const void *)(size_t)(address), 0, 2)
#else
#define TOUCH(address) prefetch(address, 1)
#define TOUCH_FAR TOUCH
#endif

#if COMPLEX
typedef real2 scalar;
INLINE scalar mul(scalar a, scalar b) { return (scalar)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
INLINE scalar mul_add(scalar a, scalar b, scalar c) {
  return (scalar)(c.x + a.x * b.x - a.y * b.y, c.y + a.x * b.y + a.y * b.x);
}
INLINE scalar conj_if(int conjugate, scalar a) { return (scalar)(a.x, conjugate ? -a.y : a.y); }
INLINE int is_zero(scalar a) { return a.x == 0 && a.y == 0; }
INLINE int is_one(scalar a) { return a.x == 1 && a.y == 0; }
#else
typedef real scalar;
INLINE scalar mul(scalar a, scalar b) { return a * b; }
INLINE scalar mul_add(scalar a, scalar b, scalar c) { return a * b + c; }
INLINE scalar conj_if(int conjugate, scalar a) { return a; }
INLINE int is_zero(scalar a) { return a == 0; }
INLINE int is_one(scalar a) { return a == 1; }
#endif
