// What the kernels on Hopper's narrow matrix units share: a ring of STAGES slots in local memory, which one
// work-item fills by asynchronous copies and two warpgroups multiply from. Each slot has two signals of 8 bytes.

#define MULTIPLIERS 256

// A slot, and the parity of the number of times that the ring has come round.
typedef struct {
  uint slot, parity;
} turn;

INLINE turn next_turn(turn t) { return t.slot == STAGES - 1 ? (turn){0, t.parity ^ 1} : (turn){t.slot + 1, t.parity}; }

// Every item calls this before the ring is used.
INLINE void start_ring(uint filled, uint emptied) {
  const uint item = get_local_id(0);
  if (item < STAGES)
    __asm__ volatile("mbarrier.init.shared.b64 [%0], 1; mbarrier.init.shared.b64 [%1], %2; fence.proxy.async;"
                     ::"r"(filled + 8 * item), "r"(emptied + 8 * item), "n"(MULTIPLIERS / 32) : "memory");
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// Waits for a slot's signal, and reports whether it came. The wait is bounded, so that a fault does not hang the device.
INLINE bool arrives(uint signals, turn t) {
  uint passed = 0;
  _Pragma("unroll 1") for (int tries = 1 << 20; tries > 0 && !passed; tries--)
    __asm__ volatile("{.reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p;}"
                     : "=r"(passed) : "r"(signals + 8 * t.slot), "r"(t.parity) : "memory");
  return passed;
}

// Ends the kernel with an error. The assembler stops overlapping wgmma instructions if this may run among them.
INLINE void insist(bool condition) {
  if (!condition) __asm__ volatile("trap;");
}

// Waits until a slot is free, and returns the signal that copies of so many bytes into it will set.
INLINE uint claim(uint filled, uint emptied, turn t, uint bytes) {
  insist(arrives(emptied, (turn){t.slot, t.parity ^ 1}));
  __asm__ volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(filled + 8 * t.slot), "r"(bytes) : "memory");
  return filled + 8 * t.slot;
}

INLINE void copy_bytes(uint to, __global const uchar *from, uint bytes, uint signal) {
  __asm__ volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                   ::"r"(to), "l"(from), "r"(bytes), "r"(signal) : "memory");
}

// Each multiplying warp calls this when it has done with a slot.
INLINE void vacate(uint emptied, turn t) {
  if (get_local_id(0) % 32 == 0) __asm__ volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(emptied + 8 * t.slot) : "memory");
}

// Runs the kernel's MULTIPLY(slot) on the next `count` slots, and waits for its SUMS. It needs two STAGES or more: a slot's
// instructions are queued before those of the last are waited for, so that the matrix units never pause.
#define MULTIPLY_BLOCKS(count)                                                                                            \
  {                                                                                                                       \
    turn last;                                                                                                            \
    bool sound = true;                                                                                                    \
    _Pragma("unroll 1") for (int block = 0; block < (count); block++, last = t, t = next_turn(t)) {                       \
      const uint slot = slots + t.slot * SLOT;                                                                            \
      sound = sound && arrives(filled, t);                                                                                \
      __asm__ volatile(SM90A("wgmma.fence.sync.aligned;") : SUMS::"memory");                                              \
      MULTIPLY(slot);                                                                                                     \
      __asm__ volatile(SM90A("wgmma.commit_group.sync.aligned;") SM90A("wgmma.wait_group.sync.aligned 1;") : SUMS::"memory"); \
      if (block > 0) vacate(emptied, last);                                                                               \
    }                                                                                                                     \
    __asm__ volatile(SM90A("wgmma.wait_group.sync.aligned 0;") : SUMS::"memory");                                         \
    vacate(emptied, last);                                                                                                \
    insist(sound);                                                                                                        \
  }

// wgmma's description of runs of 128 bytes, permuted in groups of 8 that lie 1024 bytes apart. Where a run goes
// across lines and not along k, the next 64 lines are `further` bytes on. It counts in 16 bytes.
INLINE ulong describe(uint address, ulong further) { return address >> 4 | further >> 4 << 16 | (1024ul >> 4) << 32 | 1ul << 62; }

// 64 sums as operands of an instruction, and the names that the first operands have. Sums for float64 are integers.
#if DOUBLE
#define SUM "+r"
#else
#define SUM "+f"
#endif
#define FOUR(v, i) SUM(v[i]), SUM(v[i + 1]), SUM(v[i + 2]), SUM(v[i + 3])
#define SIXTEEN(v, i) FOUR(v, i), FOUR(v, i + 4), FOUR(v, i + 8), FOUR(v, i + 12)
#define SIXTY_FOUR(v, i) SIXTEEN(v, i), SIXTEEN(v, i + 16), SIXTEEN(v, i + 32), SIXTEEN(v, i + 48)
#define TEN(tens) ",%" #tens "0,%" #tens "1,%" #tens "2,%" #tens "3,%" #tens "4,%" #tens "5,%" #tens "6,%" #tens "7,%" #tens "8,%" #tens "9"
#define FIRST_64 "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9" TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) ",%60,%61,%62,%63"
#define FIRST_128 FIRST_64 ",%64,%65,%66,%67,%68,%69" TEN(7) TEN(8) TEN(9) TEN(10) TEN(11) ",%120,%121,%122,%123,%124,%125,%126,%127"
