// One pass of the radix sort, for any GPU. See keys.cl.
//
// `move` takes its slice a tile at a time. It sorts tags, each a digit above an index in the tile, in local memory, four
// bits at a time. Keys of one digit are then neighbours, and neighbouring items store them.
//
// RUN  keys for an item in a tile: odd, to keep items on different banks, and at most 15, which four bits can count

#define TILE (ITEMS * RUN)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define PADDED(i) ((i) + (i) / 32)

__kernel GROUP(ITEMS) void count(PASS_ARGS) {
  __local uint counts[DIGITS];
  const int item = get_local_id(0);
  const uint length = min(span, n - (long)get_group_id(0) * span);
  keys += offset + get_group_id(0) * span;
  for (int digit = item; digit < DIGITS; digit += ITEMS) counts[digit] = 0;
  SYNC;
  for (uint first = item; first < length; first += TILE) {
    key held[RUN];
    UNROLL for (int k = 0; k < RUN; k++) held[k] = keys[min(first + k * ITEMS, length - 1)];
    UNROLL for (int k = 0; k < RUN; k++)
      if (first + k * ITEMS < length) atomic_inc(counts + DIGIT(held[k]));
  }
  SYNC;
  for (int digit = item; digit < DIGITS; digit += ITEMS) PLACE(digit) = counts[digit];
}

// Orders the tags by four bits, from bit `low`. Word j of an item's eight in `table` counts the values j and j+8 in
// its two halves, so that one scan serves both.
INLINE void order_tags(__local uint *tags, int low, __local uint *table, __local uint *sums) {
  const uint item = get_local_id(0);
  uint run[RUN], own[8], total = 0, all;
  ulong seen = 0;
  UNROLL for (int k = 0; k < RUN; k++) {
    const uint tag = tags[item * RUN + k], at = 4 * (tag >> low & 15);
    run[k] = tag | (uint)(seen >> at) << 28;  // The top bits count the item's earlier tags of this value.
    seen += 1UL << at;
  }
  UNROLL for (int j = 0; j < 8; j++) table[PADDED(j * ITEMS + item)] = ((uint)seen >> 4 * j & 15) | ((uint)(seen >> 32) >> 4 * j & 15) << 16;
  SYNC;
  UNROLL for (int j = 0; j < 8; j++) {
    own[j] = total;
    total += table[PADDED(8 * item + j)];
  }
  const uint before = preceding(total, 0, 31 - clz(ITEMS), sums, &all);
  UNROLL for (int j = 0; j < 8; j++) table[PADDED(8 * item + j)] = before + own[j] + (all << 16);
  SYNC;
  UNROLL for (int k = 0; k < RUN; k++) {
    const uint bits = run[k] >> low, both = table[PADDED((bits & 7) * ITEMS + item)];
    tags[(bits & 8 ? both >> 16 : both & 0xFFFF) + (run[k] >> 28)] = run[k] & 0xFFFFFF;
  }
  SYNC;
}

#if BYTES == 8
typedef ulong slot;
#else
typedef uint slot;
#endif

__kernel GROUP(ITEMS) void move(MOVE_ARGS) {
  __local slot tile[TILE];
  __local uint table[PADDED(8 * ITEMS)], sums[2 * ITEMS], next[DIGITS], base[DIGITS];
  __local uint *const tags = (__local uint *)tile;
  const uint item = get_local_id(0), start = get_group_id(0) * span, end = min(start + span, n);
  keys += offset;
  sorted += sorted_offset;
  for (int digit = item; digit < DIGITS; digit += ITEMS) next[digit] = PLACE(digit);
  for (uint first = start; first < end; first += TILE) {
    const uint length = min(end - first, (uint)TILE);
    key held[RUN];
    uint tag[RUN];
    UNROLL for (int k = 0; k < RUN; k++) held[k] = keys[first + min(item + k * ITEMS, length - 1)];
    UNROLL for (int k = 0; k < RUN; k++) {
      const uint i = item + k * ITEMS;
      tags[i] = (i < length ? DIGIT(held[k]) : DIGITS - 1) << 16 | i;  // What lies past the end stays there.
    }
    SYNC;
    _Pragma("unroll 1") for (int bit = 16; bit < 24; bit += 4) order_tags(tags, bit, table, sums);

    // The key with tag i goes to base[digit] + i.
    uint lasts = 0;
    UNROLL for (int k = 0; k < RUN; k++) {
      const uint i = item + k * ITEMS, digit = (tag[k] = tags[i]) >> 16;
      if (i == 0 || tags[i - 1] >> 16 != digit) base[digit] = next[digit] - i;
      if (i == TILE - 1 || tags[i + 1] >> 16 != digit) lasts |= 1 << k;
    }
    SYNC;
    UNROLL for (int k = 0; k < RUN; k++) tile[item + k * ITEMS] = held[k];
    SYNC;
    UNROLL for (int k = 0; k < RUN; k++) {
      const uint i = item + k * ITEMS, place = base[tag[k] >> 16] + i;
      if (lasts >> k & 1) next[tag[k] >> 16] = place + 1;
      if (i < length) sorted[place] = tile[tag[k] & 0xFFFF];
    }
    SYNC;
    if (words) {
      UNROLL for (int k = 0; k < RUN; k++) tags[item + k * ITEMS] = words[first + min(item + k * ITEMS, length - 1)];
    }
    SYNC;
    if (sorted_words) {
      UNROLL for (int k = 0; k < RUN; k++) {
        const uint i = item + k * ITEMS, from = tag[k] & 0xFFFF;
        if (i < length) sorted_words[base[tag[k] >> 16] + i] = words ? tags[from] : first + from;
      }
    }
    SYNC;
  }
}
