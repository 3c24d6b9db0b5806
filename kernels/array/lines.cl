// How the kernels of expressions share out their elements. Axis 0 is cut into slices of `span` elements, and a line is
// one slice at one place on the other axes. A work-group takes `batch` lines, with 2^shift work-items along each.
//
// The generated formula follows this file, and defines:
//   value                  the type of the result
//   OPERANDS, PASS         its arrays and constants, as further parameters and as further arguments
//   evaluate(at, i PASS)   the result i places after `at`, along axis 0, or along axis 1 if ACROSS
//   DST_STEP               the distance in dst between those places
//   combine(a, b)          for a reduction or a scan
//
// ITEMS   work-items in a group, a power of two
// AXES    option: 4 or 8, the axes that shapes and strides have room for
// ACROSS  option: 1 if a group of one works on many neighbouring lines at once, since axis 1 is the faster
// HEAVY   option: 1 if the formula is too long to repeat

typedef JOIN(long, AXES) axes;

#if AXES == 4
#define EACH_AXIS(F) F(s1) F(s2) F(s3)
#else
#define EACH_AXIS(F) F(s1) F(s2) F(s3) F(s4) F(s5) F(s6) F(s7)
#endif

// Repeating the formula keeps many loads in flight on a GPU.
#if HEAVY
#define REPEAT _Pragma("unroll 1")
#define REPEAT_FEW REPEAT
#else
#define REPEAT UNROLL
#define REPEAT_FEW _Pragma("unroll 4")
#endif

#define LAYOUT(name) long name##_offset, axes name##_strides
#define PLACE(name, at) (name##_offset + distance_to(at, name##_strides))
#define LINES axes shape, long lines, int span, long batch, int shift
#define LINE(number) line_of(number, shape, lines, span)
#define LANE ((int)get_local_id(0) & ((1 << shift) - 1))
#define FIRST_LINE ((long)get_group_id(0) * batch + (get_local_id(0) >> shift))

INLINE long distance_to(axes at, axes strides) {
#define TERM(axis) +at.axis * strides.axis
  return at.s0 * strides.s0 EACH_AXIS(TERM);
}

// A line past the last has no length, and starts at the first element.
typedef struct {
  axes at;     // Its first element.
  axes slice;  // The same, but counting slices along axis 0.
  int length;
  int width;   // If ACROSS, the neighbours along axis 1 that it stands for.
} line;

INLINE line line_of(ulong number, axes shape, long lines, int span) {
  const bool present = number < lines;
  const long across = shape.s1;
  axes at = 0;
  if (!present) number = 0;
  if (ACROSS) shape.s1 = (across + RUN - 1) / RUN;
#define DIVIDE(axis)                                                      \
  if (shape.axis > 1) {                                                   \
    const ulong rest = number < shape.axis ? 0 : number / shape.axis;     \
    at.axis = number - rest * shape.axis;                                 \
    number = rest;                                                        \
  }
  EACH_AXIS(DIVIDE)
  if (ACROSS) at.s1 *= RUN;
  line l = {at, at, 0, min(across - at.s1, (long)RUN)};
  l.at.s0 = number * span;
  l.slice.s0 = number;
  l.length = present ? min(shape.s0 - l.at.s0, (long)span) : 0;
  return l;
}
