// A triangular matrix L, seen as lower whichever way it is stored, for the kernels that solve with it.

// The bits of `flags`.
enum {
  TRANSPOSED = 1,  // L's rows are the places of the stored lines.
  BACKWARD = 2,    // The matrix is upper, so L has its rows and columns in reverse.
  CONJUGATE = 4, UNIT = 8
};

// The diagonals of L below the main one.
INLINE long depth_of(lines a) { return max(a.below, a.above); }

// The row of the matrix, and of the right side, that row i of L is.
INLINE long row_of(lines a, long i, int flags) { return flags & BACKWARD ? a.n - 1 - i : i; }

// L[i][j]. Past its last row L goes on as the identity.
INLINE scalar lower(lines a, long i, long j, int flags) {
  if (i >= a.n || j > i || i - j > depth_of(a) || (i == j && flags & UNIT)) return i == j ? ONE : (scalar)0;
  i = row_of(a, i, flags), j = row_of(a, j, flags);
  return conj_if(flags & CONJUGATE, *element(a, flags & TRANSPOSED ? j : i, flags & TRANSPOSED ? i : j));
}
