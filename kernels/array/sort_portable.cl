// One pass of the radix sort, for any GPU. See keys.cl.
//
// `move` takes its slice a tile at a time. It sorts tags, each a digit above an index in the tile, in local memory, four
// bits at a time. Keys of one digit are then neighbours, and neighbouring items store them.
//
// ITEMS  at least 32
// RUN    keys for an item in a tile: odd, to keep items on different banks, and at most 15, which four bits can count

#define TILE (ITEMS * RUN)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define PADDED(i) ((i) + (i) / 32)

// This changes no tag. PoCL 7 repeats a bare load on the far side of a barrier, where the tile holds something else.
#define KEEP(tag) min(tag, 0xFFFFFFu)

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
  __local uint *const column = table + PADDED(item), *const row = table + PADDED(8 * item);
  uint run[RUN], own[8], total = 0, all;
  ulong seen = 0;
  UNROLL for (int k = 0; k < RUN; k++) {
    const uint tag = KEEP((tags + item * RUN)[k]), at = 4 * (tag >> low & 15);
    run[k] = tag | (uint)(seen >> at) << 28;  // The top bits count the item's earlier tags of this value.
    seen += 1UL << at;
  }
  UNROLL for (int j = 0; j < 8; j++) column[j * PADDED(ITEMS)] = ((uint)seen >> 4 * j & 15) | ((uint)(seen >> 32) >> 4 * j & 15) << 16;
  SYNC;
  UNROLL for (int j = 0; j < 8; j++) {
    own[j] = total;
    total += row[j];
  }
  const uint before = preceding(total, 0, 31 - clz(ITEMS), sums, &all);
  UNROLL for (int j = 0; j < 8; j++) row[j] = before + own[j] + (all << 16);
  SYNC;
  uint places[RUN];
  UNROLL for (int k = 0; k < RUN; k++) {
    const uint bits = run[k] >> low, both = column[(bits & 7) * PADDED(ITEMS)];
    places[k] = (bits & 8 ? both >> 16 : both & 0xFFFF) + (run[k] >> 28);
  }
  UNROLL for (int k = 0; k < RUN; k++) tags[places[k]] = run[k] & 0xFFFFFF;
  SYNC;
}

#if BYTES == 8
typedef ulong slot;
#else
typedef uint slot;
#endif

// An item's part of a tile: neighbouring items have neighbouring places i.
#define EACH_PLACE UNROLL for (int k = 0, i = item; k < RUN; k++, i += ITEMS)
#define OWN(array) (array + item)[k * ITEMS]

__kernel GROUP(ITEMS) void move(MOVE_ARGS) {
  __local slot tile[TILE];
  __local uint table[PADDED(8 * ITEMS)], sums[2 * ITEMS];
  __local uint next[DIGITS], base[DIGITS];      // Where a digit's next key goes; that, less its place in the tile.
  __local ushort starts[DIGITS], ends[DIGITS];  // The digit's range in the sorted tile.
  __local uint *const tags = (__local uint *)tile;
  const int item = get_local_id(0);
  const uint start = get_group_id(0) * span, end = min(start + span, n);
  sorted += sorted_offset;
  for (int digit = item; digit < DIGITS; digit += ITEMS) next[digit] = PLACE(digit);
  for (uint first = start; first < end; first += TILE) {
    const int length = min(end - first, (uint)TILE);
    key held[RUN];
    uint tag[RUN];
    EACH_PLACE held[k] = (keys + offset + first)[min(i, length - 1)];
    EACH_PLACE OWN(tags) = (DIGIT(held[k]) | (i < length ? 0 : DIGITS - 1)) << 16 | i;  // What lies past the end stays there.
    for (int digit = item; digit < DIGITS; digit += ITEMS) starts[digit] = ends[digit] = 0;
    SYNC;
    _Pragma("unroll 1") for (int bit = 16; bit < 24; bit += 4) order_tags(tags, bit, table, sums);

    EACH_PLACE {
      tag[k] = KEEP(OWN(tags));
      const uint digit = tag[k] >> 16, before = (k > 0 || i > 0 ? OWN(tags - 1) : tag[k]) >> 16;
      if (digit != before) starts[digit] = ends[before] = i;
    }
    if (item == ITEMS - 1) ends[tag[RUN - 1] >> 16] = TILE;
    SYNC;
    for (int digit = item; digit < DIGITS; digit += ITEMS) {
      base[digit] = next[digit] - starts[digit];
      next[digit] = base[digit] + ends[digit];
    }
    EACH_PLACE OWN(tile) = held[k];
    SYNC;
    EACH_PLACE if (i < length) sorted[base[tag[k] >> 16] + i] = tile[tag[k] & 0xFFFF];
    SYNC;
    if (words) {
      EACH_PLACE OWN(tags) = (words + first)[min(i, length - 1)];
    }
    SYNC;
    if (sorted_words) {
      EACH_PLACE if (i < length) sorted_words[base[tag[k] >> 16] + i] = words ? tags[tag[k] & 0xFFFF] : first + (tag[k] & 0xFFFF);
    }
    SYNC;
  }
}
