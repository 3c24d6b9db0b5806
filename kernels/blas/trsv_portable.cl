// Solves L·x = b in place on a GPU, for a matrix of any structure.
//
// A work-group takes a strip of SIDE rows. It subtracts each earlier strip's share, with four work-items to a
// row, and then substitutes. Without `mail`, one group takes all strips of a matrix in turn.
//
// With `mail`, groups take strips by ticket and run side by side, each waiting for the strips before its own.
// OpenCL does not promise that one group sees another's writes, or that it runs at all while another waits.
// So only the chained variant passes mail, and it sends each 32 bits with a flag in one word, which needs no fence.
//
// SIDE  rows in a strip; ITEMS is four times that
// PTX   1 on an NVIDIA GPU

#define SHARE (SIDE / 4)
#define WORDS (int)(sizeof(scalar) / 4)

typedef union {
  scalar value;
  uint words[WORDS];
} letter;

INLINE void send(volatile __global ulong *box, scalar value) {
  const letter l = {value};
  UNROLL for (int w = 0; w < WORDS; w++) box[w] = 1ul << 32 | l.words[w];
}

// The wait is bounded, so that a fault does not hang the device. Groups that are not next ask less often.
INLINE scalar receive(volatile __global ulong *box, bool urgent) {
  _Pragma("unroll 1") for (int tries = PTX ? 1 << 24 : INT_MAX; tries > 0; tries--) {
    letter l;
    uint arrived = 1;
    UNROLL for (int w = 0; w < WORDS; w++) {
      const ulong word = box[w];
      l.words[w] = word, arrived &= word >> 32;
    }
    if (arrived) return l.value;
#if PTX
    if (!urgent) __asm__ volatile("nanosleep.u32 200;");
#endif
  }
#if PTX
  __asm__ volatile("trap;");
#endif
  return (scalar)NAN;
}

// `mail` starts as zeros: the ticket, and from word 16 a box for each element of each x.
__kernel GROUP(ITEMS) void trsv(LINES_ARGS, __global scalar *x, long4 x_layout, int flags, uint matrices, volatile __global ulong *mail) {
  __local run panel[SIDE * PITCH], solved[SIDE / RUN];
  __local scalar received[2][SIDE], shares[ITEMS];
  __local uint ticket;
  const int item = get_local_id(0), row = item / 4, quarter = item % 4, top = item * RUN;
  const uint strips = (shape.y + SIDE - 1) / SIDE;
  for (uint turn = 0;; turn++) {
    if (item == 0) ticket = mail ? atomic_inc((volatile __global uint *)mail) : turn;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const uint strip = mail ? ticket / matrices : ticket, matrix = mail ? ticket % matrices : get_group_id(0);
    if (strip >= strips) return;
    const lines l = LINES(matrix);
    const long first = (long)strip * SIDE, depth = depth_of(l), i = first + row;
    __global scalar *own_x = VECTOR(x, matrix);
    volatile __global ulong *boxes = mail + 16 + matrix * l.n * WORDS;

    // All that does not depend on earlier strips comes before the waiting.
    run diagonal[FETCHED], v;
    scalar sum = quarter == 0 && i < l.n ? own_x[row_of(l, i, flags) * x_layout.z] : (scalar)0;
    fetch_panel(diagonal, l, first, flags);
    share_panel(panel, diagonal, flags);
    barrier(CLK_LOCAL_MEM_FENCE);
    const corner c = corner_of(panel, top % SIDE);
    for (long left = max(first - depth, 0L) / SIDE * SIDE; left < first; left += SIDE) {
      __local scalar *earlier = received[left / SIDE & 1];
      scalar values[SHARE];
      UNROLL for (int k = 0; k < SHARE; k++) values[k] = lower(l, i, left + quarter + 4 * k, flags);
      if (item < SIDE)
        earlier[item] = mail ? receive(boxes + (left + item) * WORDS, left + SIDE == first) : own_x[row_of(l, left + item, flags) * x_layout.z];
      barrier(CLK_LOCAL_MEM_FENCE);
      const int reach = clamp(i - depth - left - quarter, 0L, (long)SIDE);
      scalar other = 0;
      UNROLL for (int k = 0; k < SHARE; k += 2) {
        if (4 * k >= reach) sum = mul_add(-values[k], earlier[quarter + 4 * k], sum);
        if (4 * k + 4 >= reach) other = mul_add(-values[k + 1], earlier[quarter + 4 * k + 4], other);
      }
      sum += other;
    }
    shares[quarter * SIDE + row] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int r = 0; r < RUN; r++) {
      __local const scalar *of_row = shares + top % SIDE + r;
      v.at[r] = (of_row[0] + of_row[SIDE]) + (of_row[2 * SIDE] + of_row[3 * SIDE]);
    }
    const int rows = min(l.n - first, (long)SIDE);
    if (depth >= SIDE) substitute(v, &c, panel, solved, 1, top, rows, SIDE);
    else substitute(v, &c, panel, solved, 1, top, rows, depth);
    if (item < rows) {
      const scalar value = solved[item / RUN].at[item % RUN];
      if (mail) send(boxes + (first + item) * WORDS, value);
      own_x[row_of(l, first + item, flags) * x_layout.z] = value;
    }
  }
}
