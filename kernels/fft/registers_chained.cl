// Both passes of plain transforms of LENGTH² adjacent elements in one launch, so that the second finds its data in the
// cache. The pass that arrives describes the whole transforms, which must be out of place. The stages and parameters are
// those of registers.cl for the first pass.
//
// Seen as a square, a signal has its columns transformed, twiddled and stored as rows of dst, and then the columns of
// dst are transformed in place. A group takes SLOTS columns of one pass by ticket, and waits only for groups with
// earlier tickets, which are already running. OpenCL does not promise that one group sees another's writes, so the host
// offers this kernel only to devices that do.
//
// PTX       1 on an NVIDIA GPU
// FINISHED  where the counts of signals start in `progress`

#define TILES ((LENGTH + SLOTS - 1) / SLOTS)

typedef struct {
  uint signal, column;
  bool second;
} Duty;

// Passes take turns, the second `lag` signals behind the first.
INLINE Duty duty_of(uint ticket, uint signals, uint lag) {
  const uint turn = ticket / TILES, column = ticket % TILES * SLOTS;
  const bool starting = turn < lag, ending = turn >= 2 * signals - lag;
  const bool second = ending || (!starting && (turn - lag) % 2 == 1);
  const Duty duty = {starting ? turn : ending ? turn - signals : (turn - lag) / 2 + (second ? 0 : lag), column, second};
  return duty;
}

// Waits until a signal's first pass is complete. On a GPU the wait is bounded, so that a fault does not hang it.
INLINE void await_first_pass(volatile __global uint *finished) {
#if PTX
  _Pragma("unroll 1") for (int tries = 1 << 24; tries > 0; tries--) {
    uint count;
    __asm__ volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(count) : "l"(finished) : "memory");
    if (count >= TILES) return;
  }
  __asm__ volatile("trap;");
#else
  while (atomic_or(finished, 0) < TILES) {}
  mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

// Counts this group, after its stores.
INLINE void announce_first_pass(volatile __global uint *finished) {
#if PTX
  __asm__ volatile("red.release.gpu.global.add.u32 [%0], 1;" : : "l"(finished) : "memory");
#else
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_inc(finished);
#endif
}

// Puts the group's signals at this offset, with their elements and their starts these distances apart.
INLINE void aim(End *end, long offset, long stride, long apart) {
  end->offset = offset;
  end->stride = stride;
  end->batch[0] = apart;
}

// `progress` holds the next ticket, and for each signal the groups that are done with its first pass or have begun its
// second. The last to use each number clears it, so all are zero between launches.
__kernel GROUP(SLOTS * TEAM) void fft(PASS_ARGUMENTS, volatile __global uint *progress, const long wanted_lag) {
  DECLARE_TILE(tile);
  __local uint ticket;
  const Pass whole = UNPACK_PASS;
  const uint signals = whole.signals, lag = min(wanted_lag, whole.signals);
  const bool leader = get_local_id(0) == 0;
  if (leader) {
    const uint drawn = atomic_inc(progress);
    if (drawn == get_num_groups(0) - 1) *progress = 0;
    const Duty duty = duty_of(drawn, signals, lag);
    if (duty.second) await_first_pass(progress + FINISHED + duty.signal);
    ticket = drawn;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  const Duty duty = duty_of(ticket, signals, lag);
  volatile __global uint *finished = progress + FINISHED + duty.signal;
  const uint counted = leader && duty.second ? atomic_inc(finished) : 0;

  const Place at = locate(&whole, duty.signal);
  Pass pass = whole;
  KNOWN_FIELDS
  pass.signals = pass.counts[0] = LENGTH % SLOTS ? LENGTH - duty.column : SLOTS;
  pass.index_dim = 0, pass.origin = duty.column, pass.slide = 1;
  aim(&pass.in, (duty.second ? at.out : at.in) + duty.column, LENGTH, 1);
  if (duty.second) pass.in.sign = 1;

  const Seat first = take_seat(true, SLOTS, TEAM), later = take_seat(duty.second, SLOTS, TEAM);
  Complex x[HELD];
  UNROLL for (int i = 0; i < HELD; i++) x[i] = zero();
  load_signal(x, &pass, first, duty.second ? dst : src, tile);
  compute0(x, first, twiddles);
  LATER_STAGES

  if (duty.second) {
    aim(&pass.out, at.out + duty.column, LENGTH, 1);
    pass.out.step = STEP_NONE;
    store_signal(x, &pass, later, dst, tile);
  } else {
    aim(&pass.out, at.out + (long)duty.column * LENGTH, 1, LENGTH);
    pass.out.sign = pass.scale = 1;
    store_signal(x, &pass, later, dst, tile);
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (leader && !duty.second) announce_first_pass(finished);
  if (counted == 2 * TILES - 1) *finished = 0;
}
