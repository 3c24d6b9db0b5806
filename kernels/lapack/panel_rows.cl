// The LU factorisation of a panel by chained work-groups, where there is a work-item for each row. See panel_portable.cl.
//
// An item keeps its row in registers, so it needs only the pivot's row from the others. Rows do not move: an item tracks
// the place that its row would have, and the host has them exchanged afterwards, with the rest of the matrix.

#define TEAMS (ITEMS / WIDE)
#define BURST 4  // Columns that are finished at a time. The registers then move down, so that constants can choose them.

// A row's claim to hold the pivot. It has the bits of the element's magnitude, and then 256 times the row's place
// plus the team or group that has the row.
typedef bits2 claim;

#define PLACE(c) (uint)c.y
#define NO_CLAIM ((claim)(0, UINT_MAX))

typedef struct __attribute__((aligned(16))) {
  real rows[TEAMS][WIDE], pivot_row[WIDE];
  real passing[ITEMS][BURST + 1];  // Between an item's row, and an order that suits memory.
  claim claims[TEAMS], room[ITEMS];
  uint pivot, ticket;
} table;

INLINE claim stronger(claim u, claim v) { return v.x > u.x || v.x == u.x && PLACE(v) < PLACE(u) ? v : u; }

// `strongest` returns the best claim of the caller's team. Where that takes barriers, all teams go along with the first.
#if PTX && WIDE == 32
#define LEADS (get_local_id(0) < WIDE)
#define TEAM_BARRIER __asm__ volatile("bar.warp.sync -1;")
INLINE uint greatest(uint x) {
  __asm__ volatile("redux.sync.max.u32 %0, %0, -1;" : "+r"(x));
  return x;
}

INLINE claim strongest(claim own, __local claim *room) {
  bits size = greatest((ulong)own.x >> 32 * DOUBLE);
  if (DOUBLE) size = upsample((uint)size, greatest((ulong)own.x >> 32 == size ? (uint)own.x : 0));
  return (claim)(size, ~greatest(own.x == size ? ~PLACE(own) : 0));
}
#else
#define LEADS true
#define TEAM_BARRIER barrier(CLK_GLOBAL_MEM_FENCE)
INLINE claim strongest(claim own, __local claim *room) {
  const int item = get_local_id(0);
  room[item] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < WIDE; i++) own = stronger(own, room[item / WIDE * WIDE + i]);
  barrier(CLK_LOCAL_MEM_FENCE);
  return own;
}
#endif

// Returns the best claim of every WIDE-th group from `from`.
INLINE claim hear_claims(mailbox boxes, int groups, int from, uint tag, int *patience) {
  claim best = NO_CLAIM;
  for (; from < groups; from += 2 * WIDE) {
    claim got[2];
    bool arrived;
    do {
      arrived = true;
      UNROLL for (int k = 0; k < 2; k++) {
        got[k] = NO_CLAIM;
        mailbox box = boxes + (from + k * WIDE) * BOX;
        if (from + k * WIDE < groups) got[k] = (claim)(AS_BITS(peek(box, WIDE, tag, &arrived)), AS_BITS(peek(box, WIDE + 1, tag, &arrived)));
      }
    } while (still_waiting(arrived, patience));
    if (arrived) best = stronger(best, stronger(got[0], got[1]));
  }
  return best;
}

INLINE real hear_element(mailbox box, int c, uint tag, int *patience) {
  real x;
  bool arrived;
  do {
    arrived = true;
    x = peek(box, c, tag, &arrived);
  } while (still_waiting(arrived, patience));
  return *patience > 0 ? x : NAN;
}

__kernel GROUP(ITEMS) void lu_by_rows(PANEL_ARGS, __global int *pivots, long4 pivots_layout) {
  __local table t;
  const int item = get_local_id(0), lane = item % WIDE, team = item / WIDE, groups = plan.z;
  const uint ticket = take_ticket(tickets, &t.ticket), number = ticket / groups, group = ticket % groups;
  const int end = number < plan.w ? n : 0, top = group * ITEMS + item / BURST, left = item % BURST;
  a = MATRIX(a, number), pivots = MATRIX(pivots, number), mail += (long)number * 2 * (groups + 1) * BOX;
  int row = group * ITEMS + item, patience = PATIENCE;
#define IN_PANEL(k, from) (top + (k) * (ITEMS / BURST) < m && (from) + left < end)
#define IN_MEMORY(k, from) AT(a, top + (k) * (ITEMS / BURST), (from) + left)
#define PASSING(k) t.passing[item / BURST + (k) * (ITEMS / BURST)][left]

  real own[WIDE];
  UNROLL for (int c = 0; c < WIDE; c++) own[c] = IN_PANEL(c % BURST, c / BURST * BURST) ? IN_MEMORY(c % BURST, c / BURST * BURST) : 0;
  UNROLL for (int from = 0; from < WIDE; from += BURST) {
    UNROLL for (int k = 0; k < BURST; k++) PASSING(k) = own[from + k];
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int k = 0; k < BURST; k++) own[from + k] = t.passing[item][k];
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  _Pragma("unroll 1") for (int from = 0; from < end; from += BURST) {
    UNROLL for (int k = 0; k < BURST; k++) {
      const int j = from + k;
      const bool unused = row >= j && row < m && j < end;
      // As in LAPACK, NaN is the pivot only if it is on the diagonal.
      const real size = !isnan(own[k]) ? fabs(own[k]) : row == j ? INFINITY : 0;
      claim best = strongest(unused ? (claim)(AS_BITS(size), row << 8 | team) : NO_CLAIM, t.room);
      t.claims[team] = best;  // By every item, since PoCL 3 loses this store if only one makes it.
      if (PLACE(best) >> 8 == row) UNROLL for (int c = 0; c < WIDE; c++) t.rows[team][c] = own[c];
      barrier(CLK_LOCAL_MEM_FENCE);

      if (LEADS) {
        mailbox boxes = mail + (j & 1) * (groups + 1) * BOX;
        const uint tag = first + j + 1;
        const bool mailing = groups > 1 && j < end && team == 0;
        best = strongest(lane < TEAMS ? t.claims[lane] : NO_CLAIM, t.room);
        real x = t.rows[PLACE(best) % 256 % TEAMS][lane];
        if (mailing) send(boxes + group * BOX, tag, lane, (vote){AS_REAL(best.x), PLACE(best) & ~255u | group, x});
        TEAM_BARRIER;
        if (mailing) best = hear_claims(boxes, groups, lane, tag, &patience);
        best = strongest(best, t.room);
        if (mailing) x = hear_element(boxes + min((int)(PLACE(best) % 256), groups) * BOX, lane, tag, &patience);
        if (team == 0) t.pivot_row[lane] = x;
        if (item == 0) t.pivot = PLACE(best) < UINT_MAX << 8 ? PLACE(best) >> 8 : j;
      }
      barrier(CLK_LOCAL_MEM_FENCE);

      const int p = t.pivot;
      if (group == 0 && item == ITEMS - 1 && j < end) AT(pivots, 0, j) = first + p;
      row = row == p ? j : row == j ? p : row;
      if (row > j && j < end) {
        const real pivot = t.pivot_row[k];
        own[k] /= pivot == 0 ? 1 : pivot;
        UNROLL for (int c = 1; c < WIDE; c++)
          if (c > k) own[c] -= own[k] * t.pivot_row[c];
      }
    }
    UNROLL for (int k = 0; k < BURST; k++) t.passing[item][k] = own[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int k = 0; k < BURST; k++)
      if (IN_PANEL(k, from)) IN_MEMORY(k, from) = PASSING(k);
    UNROLL for (int c = BURST; c < WIDE; c++) own[c - BURST] = own[c];
  }
}
