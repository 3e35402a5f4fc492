// A scan differs among work-items.
// expect: bug divergence
// gpuproof: block=64 grid=1
__kernel void rounds(__global const uchar *counts) {
  const int mine = counts[get_local_id(0)];
  for (int left = work_group_scan_inclusive_add(mine); left > 0; --left) // expect-here
    barrier(CLK_LOCAL_MEM_FENCE); // expect-here
}
