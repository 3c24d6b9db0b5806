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

// Where L[i][j] lies, if it is stored. Written as steps from L[0][0], most of the address is shared by neighbouring calls.
INLINE __global const scalar *entry(lines a, long i, long j, int flags) {
  const long way = flags & BACKWARD ? -1 : 1, down = way * (flags & TRANSPOSED ? a.stride : a.pitch);
  const long right = way * (a.pitch + a.stride) - down, stored = row_of(a, flags & TRANSPOSED ? j : i, flags);
  return a.origin + row_of(a, 0, flags) * (a.pitch + a.stride) + (i * down + j * right + bend(a, stored));
}

// L[i][j]. Past its last row L goes on as the identity.
INLINE scalar lower(lines a, long i, long j, int flags) {
  if (i >= a.n || j > i || i - j > depth_of(a) || (i == j && flags & UNIT)) return i == j ? ONE : (scalar)0;
  return conj_if(flags & CONJUGATE, *entry(a, i, j, flags));
}
