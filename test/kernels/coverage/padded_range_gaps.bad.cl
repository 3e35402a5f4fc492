// A 2-D range run as padded 1-D groups. The hardware's linear id is kept inside the buffer, but
// the cells that fall on padding are never written.
// expect: bug coverage
// gpuproof: block=4 grid=any
// gpuproof: requires width >= 1 && width <= 20000 && height >= 1 && height <= 20000
// gpuproof: requires get_num_groups(0) == (width + 3) / 4 * height
// gpuproof: extent out[width * height]
// gpuproof: covers out  // expect-here
__kernel void number_cells(__global int *out, int width, int height) {
  int groups_per_row = (width + 3) / 4;
  int group = get_group_id(0);
  int x = group % groups_per_row * 4 + get_local_id(0);
  int y = group / groups_per_row;
  if (x >= width) return;
  int linear = get_global_id(0);
  if (linear >= width * height) return;
  out[linear] = x + y;  // expect-here
}
