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
// PTX   optional: 1 on an NVIDIA GPU

#if PTX
#define PATIENCE (1 << 24)
#else
#define PATIENCE INT_MAX
#endif
#define SHARE (SIDE / 4)

INLINE void send(volatile __global ulong *box, scalar value) {
  const uint4 all = words_of(value);
  const uint words[4] = {all.x, all.y, all.z, all.w};
  UNROLL for (int w = 0; w < WORDS; w++) box[w] = 1ul << 32 | words[w];
}

// The wait is bounded, so that a fault does not hang the device. Groups that are not next ask less often.
INLINE scalar receive(volatile __global ulong *box, bool urgent) {
  _Pragma("unroll 1") for (int tries = PATIENCE; tries > 0; tries--) {
    uint words[4] = {0}, arrived = 1;
    UNROLL for (int w = 0; w < WORDS; w++) {
      const ulong word = box[w];
      words[w] = word, arrived &= word >> 32;
    }
    if (arrived) return from_words((uint4)(words[0], words[1], words[2], words[3]));
#if PTX
    if (!urgent) __asm__ volatile("nanosleep.u32 200;");
#endif
  }
#if PTX
  __asm__ volatile("trap;");
#endif
  return (scalar)NAN;
}

// The sum of a row's four shares.
INLINE scalar total(__local const scalar *of_row) { return (of_row[0] + of_row[SIDE]) + (of_row[2 * SIDE] + of_row[3 * SIDE]); }

#define X(i) own_x[row_of(l, i, flags) * x_layout.z]
#define PUBLISH(row, value)                                 \
  do {                                                      \
    if (mail) send(boxes + (first + (row)) * WORDS, value); \
    X(first + (row)) = conj_if(conjugate, value);           \
  } while (0)

// `mail` starts as zeros: the ticket, and from word 16 a box for each element of each x.
__kernel GROUP(ITEMS) void trsv(LINES_ARGS, __global scalar *x, long4 x_layout, int flags, uint matrices, volatile __global ulong *mail) {
  __local run panel[SIDE * PITCH], solved[SIDE / RUN];
  __local scalar received[2][SIDE], shares[ITEMS];
  __local uint ticket;
  const int item = get_local_id(0), row = item / 4, quarter = item % 4, top = item * RUN;
  // A conjugate L is the plain one with conjugate b and x.
  const int conjugate = flags & CONJUGATE;
  flags &= ~CONJUGATE;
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
    run diagonal[FETCHED];
    scalar sum = quarter == 0 && i < l.n ? conj_if(conjugate, X(i)) : (scalar)0;
    fetch_panel(diagonal, l, first, flags);
    share_panel(panel, diagonal, flags);
    barrier(CLK_LOCAL_MEM_FENCE);
#if WARP
    divisor pivots[OWN];
    pivots_of(pivots, panel);
#else
    const corner c = corner_of(panel, top % SIDE);
#endif
    for (long left = max(first - depth, 0L) / SIDE * SIDE; left < first; left += SIDE) {
      __local scalar *earlier = received[left / SIDE & 1];
      // The pace of this loop limits the whole solve, so addresses go by steps and nothing uses a load before the wait.
      const int reach = i < l.n ? clamp(i - depth - left - quarter, 0L, (long)SIDE) : SIDE;
      __global const scalar *from = entry(l, i, left + quarter, flags);
      long step = entry(l, i, left + quarter + 4, flags) - from;
      scalar values[SHARE];
      UNROLL for (int k = 0; k < SHARE; k++, from += step, step += flags & TRANSPOSED ? 16 * curve : 0)
        values[k] = 4 * k >= reach ? *from : (scalar)0;
      if (item < SIDE)
        earlier[item] = mail ? receive(boxes + (left + item) * WORDS, left + SIDE == first) : conj_if(conjugate, X(left + item));
      barrier(CLK_LOCAL_MEM_FENCE);
      scalar other = 0;
      UNROLL for (int k = 0; k < SHARE; k += 2) {
        if (4 * k >= reach) sum = mul_add(-values[k], earlier[quarter + 4 * k], sum);
        if (4 * k + 4 >= reach) other = mul_add(-values[k + 1], earlier[quarter + 4 * k + 4], other);
      }
      sum += other;
    }
    shares[quarter * SIDE + row] = sum;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // Other items overwrite what was read of x.
    const int rows = min(l.n - first, (long)SIDE);
#if WARP
    if (item < 32) {
      scalar right[OWN], found[OWN];
      UNROLL for (int h = 0; h < OWN; h++) right[h] = total(shares + item + 32 * h);
      substitute_in_warp(found, right, pivots, panel, rows, min(depth, (long)SIDE));
      UNROLL for (int h = 0; h < OWN; h++)
        if (item + 32 * h < rows) PUBLISH(item + 32 * h, found[h]);
    }
#else
    run v;
    UNROLL for (int r = 0; r < RUN; r++) v.at[r] = total(shares + top % SIDE + r);
    if (depth >= SIDE) substitute(v, &c, panel, solved, 1, top, rows, SIDE);
    else substitute(v, &c, panel, solved, 1, top, rows, depth);
    if (item < rows) PUBLISH(item, solved[item / RUN].at[item % RUN]);
#endif
  }
}
