// What both variants of the radix sort share. A pass orders the keys by one digit of eight bits, and keeps the order
// of equal digits. A work-group takes a slice of `span` keys. `count` stores how many have each digit, a scan turns
// those counts into places, and `move` puts each key, and the word that goes with it, in its place.
//
// Keys move as they are, and the type matters only to `digit_of`, so all types of one size share a program.
//
// BYTES   the size of a key
// DIGITS  256
// ITEMS   work-items in a group, a power of two

#if BYTES == 1
typedef uchar key;
#elif BYTES == 2
typedef ushort key;
#elif BYTES == 4
typedef uint key;
#else
typedef ulong key;
#endif

#define SIGN ((key)1 << (8 * BYTES - 1))

// `infinity` has the bits of +Inf, or is 0 for integers. `flip` has the bits to invert, for a sign or for a descent.
#define PASS_ARGS __global const key *keys, long offset, long n, long span, __global uint *places, int low, ulong infinity, ulong flip
#define DIGIT(k) digit_of(k, low, infinity, flip)
#define PLACE(digit) places[(digit) * get_num_groups(0) + get_group_id(0)]

// With no `sorted_words`, only keys move. With no `words`, a key's word is its index.
#define MOVE_ARGS PASS_ARGS, __global key *sorted, long sorted_offset, __global const uint *words, __global uint *sorted_words

// NaN comes before all numbers, and the two zeros are equal.
INLINE uint digit_of(key k, int low, key infinity, key flip) {
  const key size = k & (SIGN - 1), rank = size > infinity ? 0 : k == size ? SIGN + size : SIGN - size;
  return (key)((infinity ? rank : k) ^ flip) >> low & (DIGITS - 1);
}

// For prefix.cl.
typedef uint value;
INLINE uint combine(uint a, uint b) { return a + b; }
