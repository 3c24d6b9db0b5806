// What the stages of the kernel in registers.cl share. Its parameters are described there.

#define FORM_DENSE 0  // a signal's elements are adjacent
#define FORM_ALONG 1  // they are closer together than the signals
#define FORM_ACROSS 2 // the signals are closer together

// Runs a statement for each of count butterflies that falls to this work-item, as number b, in its round-th turn.
// The inner loop runs at most once: it is an `if` that can declare b.
#define EACH_BUTTERFLY(count, seat)                                        \
  UNROLL for (int round = 0; round < ((count) + TEAM - 1) / TEAM; round++) \
    for (uint b = (seat).rank + round * TEAM, once = 1;                    \
         once && ((round + 1) * TEAM <= (count) || b < (count)); once = 0)

// A cell of local memory holds an element, or its real and imaginary parts in turn.
#if PARTS == 1
typedef real2 Cell;
INLINE void put_cell(__local Cell *to, Complex x, int part) { *to = (real2)(x.re, x.im); }
INLINE void get_cell(Complex *x, __local const Cell *from, int part) { *x = from_pair(*from); }
#else
typedef real Cell;
INLINE void put_cell(__local Cell *to, Complex x, int part) { *to = part ? x.im : x.re; }
INLINE void get_cell(Complex *x, __local const Cell *from, int part) {
  if (part) x->im = *from;
  else x->re = *from;
}
#endif
