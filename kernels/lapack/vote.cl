// What some rows of a panel have to say about its next column x, and how work-groups pass that to each other.
//
// A vote travels through `mail` in 64-bit words, each with 32 bits of it and a tag that names the step. So a word
// shows by itself that it has arrived, and needs no fence. A group can be only one step ahead of the slowest, so two sets
// of boxes, used in turn, are enough. Only the chained variant reads mail in the launch that writes it.
//
// PTX  optional: 1 on an NVIDIA GPU

// There is one for each column c of the panel.
typedef struct {
  real key;    // LU: the first x of largest magnitude.  QR: the unit in which x is measured.
  bits extra;  // LU: its row.                           QR: Σ (x/unit)².
  real value;  // LU: that row's element c.              QR: Σ (x/unit)·(column c).
} vote;

// A vote's unit may be subnormal, or else the products of a subnormal x would underflow. RAISE makes such a number normal.
#if DOUBLE
#define RAISE 0x1p52
#else
#define RAISE 0x1p23f
#endif

INLINE real exact_unit_of(real x) { return fabs(x) < LEAST_UNIT ? unit_of(x * RAISE) * (1 / RAISE) : unit_of(x); }

INLINE real in_units(real x, real unit) {
  const real raise = unit < LEAST_UNIT ? RAISE : 1;
  return x * raise * inverse_of_unit(unit * raise);
}

#define NO_VOTE ((vote){0, 0, 0})

INLINE vote merge(bool pivoting, vote u, vote v) {
  if (pivoting) return fabs(v.key) > fabs(u.key) || fabs(v.key) == fabs(u.key) && v.extra < u.extra ? v : u;
  const real unit = u.key > v.key ? u.key : v.key, for_u = in_units(u.key, unit), for_v = in_units(v.key, unit);
  return (vote){unit, AS_BITS(AS_REAL(u.extra) * for_u * for_u + AS_REAL(v.extra) * for_v * for_v), u.value * for_u + v.value * for_v};
}

// A box has the values, then the key and the extra. Each group has one, and the last holds the row on the diagonal.
#define BOX ((WIDE + 2) * WORDS)
#define AHEAD (8 / WORDS)  // Boxes that a work-item asks for at once.

#if PTX
#define PATIENCE (1 << 24)
#else
#define PATIENCE (1 << 28)
#endif

typedef volatile __global ulong *mailbox;

INLINE void post(mailbox box, int place, uint tag, real x) {
  const uint4 words = words_of(x);
  UNROLL for (int w = 0; w < WORDS; w++) box[place * WORDS + w] = upsample(tag, w ? words.y : words.x);
}

INLINE real peek(mailbox box, int place, uint tag, bool *arrived) {
  const ulong low = box[place * WORDS], high = WORDS > 1 ? box[place * WORDS + 1] : low;
  *arrived &= low >> 32 == tag && high >> 32 == tag;
  return from_words((uint4)((uint)low, (uint)high, 0, 0));
}

INLINE void send(mailbox box, uint tag, int c, vote v) {
  post(box, c, tag, v.value);
  if (c < 2) post(box, WIDE + c, tag, c ? AS_REAL(v.extra) : v.key);
}

// Waits are bounded, so that a fault does not hang the device. Once `patience` has run out, results are NaN.
INLINE bool still_waiting(bool arrived, int *patience) {
  if (arrived || --*patience > 0) return !arrived;
#if PTX
  __asm__ volatile("trap;");
#endif
  return false;
}

// Chained groups are numbered as they start, and are launched to spare, so none waits for one that is queued behind it.
INLINE uint take_ticket(__global uint *tickets, __local uint *ticket) {
  if (get_local_id(0) == 0) {
    *ticket = tickets ? atomic_inc(tickets) : get_group_id(0);
    if (tickets && *ticket == get_num_groups(0) - 1) *tickets = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return *ticket;
}

// Merges the votes of every `step`th group from `from`, and gets the diagonal row's element c.
INLINE vote receive(bool pivoting, mailbox boxes, int groups, int from, int step, uint tag, int c, real *diagonal, int *patience) {
  vote all = NO_VOTE;
  for (; from < groups; from += AHEAD * step) {
    vote got[AHEAD];
    bool arrived;
    do {
      arrived = true;
      *diagonal = peek(boxes + groups * BOX, c, tag, &arrived);
      UNROLL for (int k = 0; k < AHEAD; k++) {
        got[k] = NO_VOTE;
        if (from + k * step >= groups) continue;
        mailbox box = boxes + (from + k * step) * BOX;
        got[k] = (vote){peek(box, WIDE, tag, &arrived), AS_BITS(peek(box, WIDE + 1, tag, &arrived)), peek(box, c, tag, &arrived)};
      }
    } while (still_waiting(arrived, patience));
    if (!arrived) {
      *diagonal = NAN;
      return NO_VOTE;
    }
    UNROLL for (int k = 0; k < AHEAD; k++) all = merge(pivoting, all, got[k]);
  }
  return all;
}
