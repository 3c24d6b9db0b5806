// What the kernels with one signal to a work-item share: how a group divides its signals, and how real.cl reaches
// them in global memory.

// A work-item is number rank in the team that serves signal number slot of its group.
typedef struct {
  int slot, rank;
} Seat;

// Neighbouring work-items should touch neighbouring addresses. They sit along a signal, or across the signals when
// those are closer together than a signal's elements.
INLINE Seat take_seat(bool across, uint slots, uint team) {
  const uint id = get_local_id(0);
  Seat seat;
  seat.slot = across ? id % slots : id / team;
  seat.rank = across ? id / slots : id % team;
  return seat;
}

// A whole signal at one end of a pass. If bounded, only the elements in [from, to) exist.
typedef struct {
  __global real *at;
  long stride;
  Index from, to;
  bool bounded, aligned;
  real sign, scale;
#if FOLDS
  long fold, last;
#endif
} Line;

INLINE Line open_line(const Pass *pass, const End *end, __global const real2 *buffer, long start, long index) {
  const long most = pass->points + 1;
  const Line line = {(__global real *)buffer + start * parts_of(pass, end), end->stride,
                     clamp(end->first - index, end->skip, most), clamp(end->limit - index, 0L, most),
                     end->bounded, end->aligned && !end->bounded, end->sign, pass->scale
#if FOLDS
                     , end->fold, end->last
#endif
  };
  return line;
}

INLINE bool has(const Line *line, Index i) { return !line->bounded || (i >= line->from && i < line->to); }

INLINE real read_real(const Line *line, Index i) {
#if FOLDS
  if (line->fold) return line->at[i * line->stride] + (real)line->fold * line->at[(line->last - i) * line->stride];
#endif
  return has(line, i) ? line->at[i * line->stride] : 0;
}

INLINE void write_real(const Line *line, Index i, real x) {
  if (has(line, i)) line->at[i * line->stride] = x * line->scale;
}

// Real elements 2j and 2j+1.
INLINE Complex read_pair(const Line *line, Index j) {
  if (line->aligned) return from_pair(((__global real2 *)line->at)[j]);
  return make_complex(read_real(line, 2 * j), read_real(line, 2 * j + 1));
}

INLINE void write_pair(const Line *line, Index j, Complex z) {
  if (line->aligned) {
    ((__global real2 *)line->at)[j] = (real2)(z.re, z.im) * line->scale;
  } else {
    write_real(line, 2 * j, z.re);
    write_real(line, 2 * j + 1, z.im);
  }
}

// A line of complex bins is never bounded.
INLINE Complex read_complex(const Line *line, Index k) {
  return signed_by(from_pair(((__global real2 *)line->at)[k * line->stride]), line->sign);
}

INLINE void write_complex(const Line *line, Index k, Complex z) {
  ((__global real2 *)line->at)[k * line->stride] = (real2)(z.re * line->scale, z.im * (line->scale * line->sign));
}

typedef struct {
  __global const real2 *at;
  long stride;
} Filter;

INLINE Filter open_filter(const Pass *pass, Place at) {
  const Filter filter = {pass->filter.table + at.filter, pass->filter.stride};
  return filter;
}

INLINE Complex read_filter(const Filter *filter, Index k) { return from_pair(entry(filter->at, k * filter->stride)); }
