// A 3-D range is cut into runs of one work-group each. The coordinates count from 1, but the last
// column is tested as if they did not.
// expect: bug coverage
// gpuproof: requires w >= 1 && w <= 10000 && h >= 1 && h <= 1000 && d >= 1 && d <= 100 && span == get_local_size(0)
// gpuproof: requires runs == (w + span - 1) / span && get_num_groups(0) == runs * h * d
// gpuproof: extent cells[w * h * d]
// gpuproof: covers cells  // expect-here
__kernel void number(__global long *cells, long w, long h, long d, long runs, long span) {
  long group = get_group_id(0), rest = group / runs, x = (group - rest * runs) * span + get_local_id(0) + 1;
  long z = rest / h + 1, y = rest - (z - 1) * h + 1;
  if (x >= 1 && x < w && y <= h && z <= d) cells[((z - 1) * h + y - 1) * w + x - 1] = x;  // expect-here
}
