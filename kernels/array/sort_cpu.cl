// One pass of the radix sort, for work-groups of one. See keys.cl.

__kernel GROUP(1) void count(PASS_ARGS) {
  ALONE;
  uint counts[DIGITS] = {0};
  for (long i = get_group_id(0) * span, end = min(i + span, n); i < end; i++) counts[DIGIT(keys[offset + i])]++;
  for (int digit = 0; digit < DIGITS; digit++) PLACE(digit) = counts[digit];
}

__kernel GROUP(1) void move(MOVE_ARGS) {
  ALONE;
  uint next[DIGITS];
  for (int digit = 0; digit < DIGITS; digit++) next[digit] = PLACE(digit);
  for (long i = get_group_id(0) * span, end = min(i + span, n); i < end; i++) {
    const key k = keys[offset + i];
    const uint place = next[DIGIT(k)]++;
    sorted[sorted_offset + place] = k;
    if (sorted_words) sorted_words[place] = words ? words[i] : i;
  }
}
