// What a work-item carries through the stages of inplace_stage.cl.

#if LANES == 1
typedef int Gap;

// The butterflies that it takes, of those that its group shares.
typedef struct {
  int first, every;
} Turns;
#else
typedef long Gap;

// On a CPU it takes them all, and between them asks for the memory that it will need next, a few elements at a time.
// So memory and arithmetic work side by side.
typedef struct {
  __global const char *in, *out;
  long in_jump, out_jump; // in bytes, from each element of a bundle to the next
  int left;               // elements
} Turns;

#define CACHE_LINE 64

INLINE void fetch_ahead(Turns *t, int radix) {
  const int each = (radix + 2) / 3; // Most lengths have three stages or more.
  if (t->left <= 0) return;
  t->left -= each;
  UNROLL for (int e = 0; e < each; e++, t->in += t->in_jump, t->out += t->out_jump)
    UNROLL for (int at = 0; at < sizeof(Complex); at += CACHE_LINE) {
      TOUCH_FAR(t->in + at);
      TOUCH_FAR(t->out + at);
    }
}
#endif
