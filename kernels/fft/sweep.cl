// The steps of a pass (see pass.cl) without its transforms, for signals that no kernel takes whole.
//
// A group takes a stretch of `slots` signals, and each of its work-items `run` elements of that stretch. count is the
// number of elements to divide up in each signal.
//
// LONE  1 if a group is one work-item, as on a CPU

#define TASK_LOAD 0        // the step at the load, into plain elements
#define TASK_STORE 1       // the step at the store, from plain elements
#define TASK_FILTER 2      // the step between two transforms, in place
#define TASK_OVERLAP_ADD 3
#define TASK_COPY 4        // real points as they load
#define TASK_LOAD_ODD 5    // the step at the load, into the sequence of odd.cl
#define TASK_STORE_ODD 6   // the step at the store, from the rows of odd.cl

// The sample at position t that best fits the windowed frames which cover it. The frames lie end to end up to the
// input's limit, and frame f starts at position f·slide.
INLINE real overlap_add(const Pass *pass, __global const real *frames, long t) {
  __global const real *window = (__global const real *)pass->in.table;
  const long last = min(t / pass->slide, pass->in.limit / pass->points - 1);
  real sum = 0, weight = 0;
  for (long f = last, i = t - last * pass->slide; f >= 0 && i < pass->points; f--, i += pass->slide) {
    sum += window[i] * frames[f * pass->points + i];
    weight += window[i] * window[i];
  }
  return weight > 0 ? sum / weight : 0;
}

// Does the task for elements start, start+step, … below end.
INLINE void sweep(const Pass *pass, int task, __global const real2 *src, __global real2 *dst, Place at, Rows rows,
                  long start, long end, long step) {
#define EACH_ELEMENT(e) for (long e = start; e < end; e += step)
#define FROM(e) from_pair(src[at.in + (e) * pass->in.stride])
#define PUT(e, z) dst[at.out + (e) * pass->out.stride] = (real2)((z).re, (z).im)
  if (task == TASK_LOAD) {
    EACH_ELEMENT(e) {
      const Complex z = load_element(pass, src, at, e);
      PUT(e, z);
    }
  } else if (task == TASK_STORE) {
    EACH_ELEMENT(e) store_element(pass, dst, at, e, FROM(e), FROM(stores_half(pass) ? mirror_of(pass, e) : e));
  } else if (task == TASK_FILTER) {
    const Filter filter = open_filter(pass, at);
    EACH_ELEMENT(k) {
      const Twins twins = filter_twins(pass, &filter, k, FROM(k), FROM(mirror_of(pass, k)));
      PUT(mirror_of(pass, k), twins.mirror);
      PUT(k, twins.own);
    }
  } else if (task == TASK_LOAD_ODD && pass->kind == KIND_TYPE1) {
    const Line in = open_line(pass, &pass->in, src, at.in, at.index);
    EACH_ELEMENT(e) {
      const Complex z = column_element(pass, &in, rows, e);
      PUT(e, z);
    }
  } else if (task == TASK_COPY || task == TASK_LOAD_ODD) {
    const Line in = open_line(pass, &pass->in, src, at.in, at.index), out = open_line(pass, &pass->out, dst, at.out, at.index);
    EACH_ELEMENT(t) {
      write_real(&out, t, task == TASK_COPY ? weigh_edge(pass, t == 0, read_real(&in, t), SQRT2) : odd_sample(pass, &in, t));
    }
  } else if (task == TASK_STORE_ODD) {
    const Line out = open_line(pass, &pass->out, dst, at.out, at.index);
    EACH_ELEMENT(k) store_odd(pass, &out, src + at.in, rows, k);
  } else {
    EACH_ELEMENT(t) {
      const real x = overlap_add(pass, (__global const real *)src + at.in, at.index + t);
      ((__global real *)dst)[at.out + t * pass->out.stride] = x * pass->scale;
    }
  }
}

// A CPU spends more on choosing among the steps than on their arithmetic, so the usual ones get a loop of their own.
#define USUAL(TASK, KIND, HALVED, IN_STEP, OUT_STEP)                                             \
  if (usual && task == TASK && pass.kind == KIND && pass.halved == HALVED && pass.in.step == IN_STEP && \
      pass.out.step == OUT_STEP) {                                                               \
    Pass known = pass;                                                                           \
    known.kind = KIND, known.halved = HALVED, known.in.step = IN_STEP, known.out.step = OUT_STEP; \
    known.in.stride = 1;                                                                         \
    if (parts_of(&known, &known.out) == 2) known.out.stride = 1;                                 \
    known.in.bounded = known.out.bounded = known.windowed = false;                               \
    sweep(&known, TASK, src, dst, at, rows, start, end, 1);                                      \
    return;                                                                                      \
  }

__kernel void fft(PASS_ARGUMENTS, const long task, const long count, const long slots, const long run, const long across,
                  const long fold, const long last, const long radices, const long radix_bits, const long first_column,
                  const long columns) {
  Pass pass = UNPACK_PASS;
  pass.in.fold = fold, pass.in.last = last;
  const Rows rows = {radices, radix_bits, first_column, columns};
  const long team = get_local_size(0) / (uint)slots, stretch = team * run;
  const uint group = get_group_id(0);
  const uint inner = across ? (pass.signals + slots - 1) / slots : (count + stretch - 1) / stretch;
  const Seat seat = take_seat(across, slots, team);
  const long signal = (across ? group % inner : group / inner) * slots + seat.slot;
  if (signal >= pass.signals) return;
  const long start = (across ? group / inner : group % inner) * stretch, end = min(count, start + stretch);
  const Place at = locate(&pass, signal);
#if LONE
  const bool usual = pass.in.stride == 1 && (pass.out.stride == 1 || parts_of(&pass, &pass.out) == 1) &&
                     !pass.in.bounded && !pass.out.bounded && !pass.windowed;
  USUAL(TASK_FILTER, KIND_COMPLEX, false, STEP_NONE, STEP_NONE)
  USUAL(TASK_LOAD, KIND_FOURIER, true, STEP_BINS, STEP_NONE)
  USUAL(TASK_STORE, KIND_FOURIER, true, STEP_NONE, STEP_BINS)
  USUAL(TASK_LOAD, KIND_TYPE1, true, STEP_SAMPLES, STEP_NONE)
  USUAL(TASK_STORE, KIND_TYPE1, true, STEP_NONE, STEP_BINS)
  USUAL(TASK_LOAD, KIND_TYPE2, true, STEP_SAMPLES, STEP_NONE)
  USUAL(TASK_STORE, KIND_TYPE2, true, STEP_NONE, STEP_BINS)
  USUAL(TASK_LOAD, KIND_TYPE2, true, STEP_BINS, STEP_NONE)
  USUAL(TASK_STORE, KIND_TYPE2, true, STEP_NONE, STEP_SAMPLES)
  USUAL(TASK_COPY, KIND_COMPLEX, false, STEP_SAMPLES, STEP_SAMPLES)
  USUAL(TASK_LOAD_ODD, KIND_FOURIER, false, STEP_BINS, STEP_SAMPLES)
  USUAL(TASK_STORE_ODD, KIND_FOURIER, false, STEP_NONE, STEP_BINS)
  USUAL(TASK_STORE_ODD, KIND_FOURIER, false, STEP_NONE, STEP_SAMPLES)
  USUAL(TASK_LOAD_ODD, KIND_TYPE1, true, STEP_SAMPLES, STEP_NONE)
  USUAL(TASK_STORE_ODD, KIND_TYPE1, true, STEP_NONE, STEP_BINS)
  USUAL(TASK_LOAD_ODD, KIND_TYPE2, false, STEP_SAMPLES, STEP_SAMPLES)
  USUAL(TASK_STORE_ODD, KIND_TYPE2, false, STEP_NONE, STEP_BINS)
  USUAL(TASK_LOAD_ODD, KIND_TYPE2, false, STEP_BINS, STEP_SAMPLES)
  USUAL(TASK_STORE_ODD, KIND_TYPE2, false, STEP_NONE, STEP_SAMPLES)
#endif
  sweep(&pass, task, src, dst, at, rows, start + seat.rank, end, team);
}
