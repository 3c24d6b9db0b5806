// Writes one byte of each page of a new buffer, so that the system places the page near the core that does so.
// Work-groups of one take equal runs of pages.
__kernel void touch(__global uchar *memory, long pages, long page) {
  long groups = get_num_groups(0), group = get_group_id(0);
  for (long i = pages * group / groups; i < pages * (group + 1) / groups; i++) memory[i * page] = 0;
}
