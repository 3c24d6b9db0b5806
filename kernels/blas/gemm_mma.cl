// C = alpha·A·B + beta·C in float64 or complex128 on Hopper's matrix units, for any strides.
//
// A work-group computes a BM×BN tile of C, and each warp WM×WN elements of it. Blocks 16 deep arrive in
// STAGES slots of local memory by asynchronous copies of one element each, which take any layout and
// alignment. While the matrix units work on one step of a block, the next step's operands are read.
//
// A complex product is a real one of twice the width and depth, which the parameters count. Local memory holds
// the parts of each number side by side along k, and an element x+iy of B is read from there as [x y; -y x].
//
// BM, BN  the tile: powers of two, at least 32 and 16, and no more than the items in a group
// WM, WN  a warp's part: at most half the tile each way
// STEP    the depth of one mma instruction: 4 or 8
// STAGES  blocks in local memory, at least 3

#define BK 16
#define ITEMS (32 * (BM / WM) * (BN / WN))
#define WIDTH (BN / PARTS)  // The tile's width and the block's depth, in elements.
#define DEEP (BK / PARTS)
#define SLOT ((BM + WIDTH) * BK * 8)
#define STEPS (BK / STEP)
#define LOADS_A (BM * BK / ITEMS)
#define LOADS_B (WIDTH * BK / ITEMS)

// A line of a block fills the 32 banks once. Permuting each line in its own way keeps three patterns free
// of conflicts: 16 k of a line, 16 reals of neighbouring lines at one k, and the 4 lines by 4 k that mma takes.
INLINE uint byte_of(int line, int k) { return 8 * (line * BK + (k ^ ((line & 3) << 2 | (line >> 2 & 3) * PARTS % 4))); }

// A warp takes every other run of 8 lines, so that all of an item's lines share one permutation.
INLINE int first_line(int warp, int lines) { return warp / 2 * 2 * lines + warp % 2 * 8; }

// Starts the copies numbered from..to-1 of an item's share. Those past `count` write zeros and read nothing.
// Two neighbouring items have the same share of complex numbers, and each copies one `part`.
INLINE void fetch(uint block, __global const scalar *source, long jump, share s, int count, int from, int to) {
  const int part = get_local_id(0) % PARTS;
  UNROLL for (int i = from; i < to; i++)
    __asm__ volatile("{.reg .pred skip; setp.le.s32 skip, %2, %3; cp.async.ca.shared.global [%0], [%1], 8, skip;}"
                     ::"r"(block + byte_of(s.line + i * s.line_step, (s.k + i * s.k_step) * PARTS + part)),
                     "l"((__global const double *)source + part + i * jump * PARTS), "r"(count), "r"(i));
}

INLINE double read(uint address) {
  double value;
  __asm__ volatile("ld.shared.f64 %0, [%1];" : "=d"(value) : "r"(address));
  return value;
}

typedef struct {
  double a[WM / 8][STEP / 4], b[WN / 8][STEP / 4];
} operands;

INLINE void read_step(operands *o, uint slot, int row, int column, int k) {
  UNROLL for (int q = 0; q < STEP / 4; q++) {
    UNROLL for (int j = 0; j < WN / 8; j++) o->b[j][q] = read(slot + byte_of(column / PARTS, (k + 4 * q) ^ column % PARTS) + (BM + 16 / PARTS * j) * BK * 8);
    UNROLL for (int i = 0; i < WM / 8; i++) o->a[i][q] = read(slot + byte_of(row, k + 4 * q) + 16 * i * BK * 8);
  }
}

// The sign bit that an item gives to all that it reads of B. It reads at one parity of `k`, and of `column`.
INLINE ulong sign_of(int form, int k, int column) {
  const int negative = (k & ~column) ^ (form & CONJUGATE_A ? k : 0) ^ (form & CONJUGATE_B ? k ^ column : 0);
  return COMPLEX ? (ulong)(negative & 1) << 63 : 0;
}

INLINE void multiply(double sum[WM / 8][WN / 8][2], operands *o, ulong sign) {
  UNROLL for (int j = 0; j < WN / 8; j++) UNROLL for (int q = 0; q < STEP / 4; q++) o->b[j][q] = as_double(as_ulong(o->b[j][q]) ^ sign);
  UNROLL for (int i = 0; i < WM / 8; i += 2) UNROLL for (int j = 0; j < WN / 8; j++) {
#define SUMS "+d"(sum[i][j][0]), "+d"(sum[i][j][1]), "+d"(sum[i + 1][j][0]), "+d"(sum[i + 1][j][1])
#if STEP == 4
    __asm__ volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
                     : SUMS : "d"(o->a[i][0]), "d"(o->a[i + 1][0]), "d"(o->b[j][0]));
#else
    __asm__ volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                     : SUMS : "d"(o->a[i][0]), "d"(o->a[i + 1][0]), "d"(o->a[i][1]), "d"(o->a[i + 1][1]),
                       "d"(o->b[j][0]), "d"(o->b[j][1]));
#endif
  }
}

INLINE void end_block(void) { __asm__ volatile("cp.async.commit_group;" ::: "memory"); }

INLINE void await_block(void) {
  __asm__ volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
  barrier(CLK_LOCAL_MEM_FENCE);
}

// `only` is as in gemm_portable.cl.
__kernel GROUP(ITEMS) void gemm(GEMM_ARGS, __global const uchar *only, int only_side) {
  WIDE_LOCAL(double, slots);
  const place at = place_of(get_group_id(0), size.x, size.y, BM, WIDTH, form);
  if (outside(form, at.row, at.column, BM, WIDTH)) return;
  if (only && !only[flag_of(at, size, only_side)]) return;
  ENTER_TILE(at, BM, WIDTH);
  const int item = get_local_id(0), warp = item / 32, t = item % 4;
  const int row = first_line(warp / (BN / WN), WM) + item % 32 / 4, left = first_line(warp % (BN / WN), WN);
  const int column = left + item % 32 / 4;
  const share sa = share_of(item / PARTS, ITEMS / PARTS, BM, DEEP, a_layout.y, a_layout.z);
  const share sb = share_of(item / PARTS, ITEMS / PARTS, WIDTH, DEEP, b_layout.z, b_layout.y);
  const long jump_a = sa.line_step * a_layout.y + sa.k_step * a_layout.z;
  const long jump_b = sb.line_step * b_layout.z + sb.k_step * b_layout.y;
  a += sa.line * a_layout.y + sa.k * a_layout.z;
  b += sb.line * b_layout.z + sb.k * b_layout.y;

  // The short block comes first, so that the loop has no edge along k.
  const uint base = SHARED(slots);
  const int blocks = (depth - 1) / DEEP + 1, head = (depth - 1) % DEEP + 1;
  for (int block = 0; block < STAGES - 1; block++) {
    const int deep = block == 0 ? head : block < blocks ? DEEP : 0;
    fetch(base + block * SLOT, a, jump_a, sa, share_count(sa, rows, deep), 0, LOADS_A);
    fetch(base + block * SLOT + BM * BK * 8, b, jump_b, sb, share_count(sb, columns, deep), 0, LOADS_B);
    end_block();
    a += deep * a_layout.z;
    b += deep * b_layout.y;
  }
  int count_a = share_count(sa, rows, DEEP), count_b = share_count(sb, columns, DEEP);
  uint reading = base, filling = base + (STAGES - 1) * SLOT;
  double sum[WM / 8][WN / 8][2] = {0};
  operands o[2];
  await_block();
  read_step(&o[0], reading, row, column, t);

  _Pragma("unroll 1") for (int remaining = blocks; remaining > 0; remaining--) {
    if (remaining < STAGES) count_a = count_b = 0;
    UNROLL for (int step = 0; step < STEPS; step++) {
      if (step < STEPS - 1) {
        read_step(&o[(step + 1) % 2], reading, row, column, (step + 1) * STEP + t);
        fetch(filling, a, jump_a, sa, count_a, step * LOADS_A / (STEPS - 1), (step + 1) * LOADS_A / (STEPS - 1));
        fetch(filling + BM * BK * 8, b, jump_b, sb, count_b, step * LOADS_B / (STEPS - 1), (step + 1) * LOADS_B / (STEPS - 1));
      } else {
        end_block();
        await_block();
        filling = reading;
        reading = reading == base + (STAGES - 1) * SLOT ? base : reading + SLOT;
        read_step(&o[0], reading, row, column, t);
      }
      multiply(sum, &o[step % 2], sign_of(form, t, column));
    }
    a += DEEP * a_layout.z;
    b += DEEP * b_layout.y;
  }
  __asm__ volatile("cp.async.wait_all;" ::: "memory");

  // Each pair of sums is two neighbours in a row, or one complex number. A row's reads of C come before its writes, as in gemm_portable.cl.
  const int inset = (left + 2 * t) / PARTS;
  c += row * c_layout.y + inset * c_layout.z;
  UNROLL for (int i = 0; i < WM / 8; i++) {
#define C_AT(across) c[16 * i * c_layout.y + (across) * c_layout.z]
    const int2 kept = columns_of(form, at.row + row + 16 * i, at.column + inset, 16 * i < rows - row ? columns - inset : 0);
    scalar old[WN / 8][2 / PARTS];
    UNROLL for (int j = 0; j < WN / 8; j++) UNROLL for (int e = 0; e < 2 / PARTS; e++)
      old[j][e] = !is_zero(beta) && holds(kept, 16 / PARTS * j + e) ? C_AT(16 / PARTS * j + e) : (scalar)0;
    UNROLL for (int j = 0; j < WN / 8; j++) {
#if COMPLEX
      if (holds(kept, 8 * j)) C_AT(8 * j) = FINISHED(old[j][0], (scalar)(sum[i][j][0], sum[i][j][1]), alpha, beta);
#else
      finish_pair(&C_AT(16 * j), c_layout.z, kept - 16 * j, FINISHED(old[j][0], sum[i][j][0], alpha, beta), FINISHED(old[j][1], sum[i][j][1], alpha, beta), 1, 0);
#endif
    }
  }
}
