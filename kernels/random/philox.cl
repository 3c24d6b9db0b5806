// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), on a block of four words in each lane of a vector.
//
// LANES  blocks that a work-item computes at once: 1 or 8

#if LANES == 1
#define WIDE(name) name
#define ANY(condition) (condition)
#define LANE_NUMBERS 0
#else
#define WIDE(name) JOIN(name, LANES)
#define ANY any
#define LANE_NUMBERS (ulong8)(0, 1, 2, 3, 4, 5, 6, 7)
#endif

typedef WIDE(uint) word;
typedef WIDE(ulong) pair;
typedef struct {
  word at[4];
} block;

#define LOW(p) WIDE(convert_uint)(p)
#define HIGH(p) LOW((p) >> 32)
#if LANES == 1
#define PRODUCT(w, factor) upsample(mul_hi(w, factor), (w) * (factor))  // A GPU would take two instructions for a product of longs.
#else
#define PRODUCT(w, factor) (WIDE(convert_ulong)(w) * (ulong)(factor))
#endif

INLINE block block_of(pair first, pair second) { return (block){{LOW(first), HIGH(first), LOW(second), HIGH(second)}}; }

// Half 0 or 1 of a block.
INLINE pair pair_of(block x, int i) { return WIDE(convert_ulong)(x.at[2 * i + 1]) << 32 | WIDE(convert_ulong)(x.at[2 * i]); }

// A vector unit multiplies the low halves of 64-bit lanes. Words that stay in those, under any high half, need no shuffles.
#if LANES == 1
typedef uint held;
#define HOLD(w) (w)
#else
typedef pair held;
#define HOLD WIDE(convert_ulong)
#endif

INLINE block philox(block x, ulong seed) {
  held a = HOLD(x.at[0]), b = HOLD(x.at[1]), c = HOLD(x.at[2]), d = HOLD(x.at[3]);
  uint2 key = (uint2)((uint)seed, (uint)(seed >> 32));
  UNROLL for (int i = 0; i < 10; i++) {
    const pair p = PRODUCT(a & 0xFFFFFFFFu, 0xD2511F53u), q = PRODUCT(c & 0xFFFFFFFFu, 0xCD9E8D57u);
    a = (held)(q >> 32) ^ (b ^ key.x);
    c = (held)(p >> 32) ^ (d ^ key.y);
    b = q;
    d = p;
    key += (uint2)(0x9E3779B9u, 0xBB67AE85u);
  }
  return (block){{LOW(a), LOW(b), LOW(c), LOW(d)}};
}
