// A pass (see pass.cl) of one fixed length, for large jobs on a GPU.
//
// A group transforms SLOTS signals, each with a team of TEAM work-items that hold its elements in registers. The
// first stage loads straight from global memory and the last stores straight to it; between stages the elements
// change hands through local memory. Work-items may change seats at the first exchange, which transposes for free.
// The second transform of a filtered pass takes the radices backwards, so that it starts from the registers as they
// are. Steps that need an element's mirror image take one more exchange, and so does each of Rader's permutations.
//
// LENGTH             the length of a signal
// SLOTS, TEAM        signals to a group, and work-items to a signal
// HELD               the most elements that a work-item holds
// IN_FORM, OUT_FORM  how the signals lie at each end
// OUT_STEP           the step at the store
// PARTS              1 to exchange whole elements, 2 for real and imaginary parts in turn, in half the memory
// CELLS              the size of the exchange
// CHAINED            1 in the kernel of registers_chained.cl, where each group has a pass of its own
// CHIRPED            1 if the pass is all of Bluestein's algorithm, so that no element of the second half exists at an end
// PERMUTED           1 if the steps are STEP_PERMUTE
// ORDERED_PITCH      cells to a signal that is laid out in order for such a step, and 0 if none is
// MERGED             the teams that move such a signal to or from global memory together
// WIDE               1 if CELLS is more than OpenCL C may declare
// POWERS             1 to load only twiddles 1, 2, 4, … of a butterfly, and multiply out the rest
// LATER_STAGES       NEXT_STAGE(0, 1) NEXT_STAGE(1, 2) …, with FILTER_STAGE between two transforms
// KNOWN_FIELDS       assignments to the fields of the pass that are the same in every launch

// What is added to bin 0 before the second transform is added to every element after it.
#define FILTER_STAGE(stage)                         \
  store_head(&pass, later, dst, plus(head, x[0]));  \
  filter_signal(x, &pass, later, tile);             \
  if (PERMUTED) x[0] = plus(x[0], conjugate(head)); \
  compute##stage(x, later, twiddles);

__kernel GROUP(SLOTS * TEAM) void fft(PASS_ARGUMENTS) {
  DECLARE_TILE(tile);
  Pass pass = UNPACK_PASS;
  KNOWN_FIELDS
  const Seat first = take_seat(IN_FORM == FORM_ACROSS, SLOTS, TEAM);
  const Seat later = take_seat(OUT_FORM == FORM_ACROSS, SLOTS, TEAM);
  Complex x[HELD];
  UNROLL for (int i = 0; i < HELD; i++) x[i] = zero();

  const Complex head = load_head(&pass, later, src);
  load_signal(x, &pass, first, src, tile);
  compute0(x, first, twiddles);
  LATER_STAGES
  store_signal(x, &pass, later, dst, tile);
}
