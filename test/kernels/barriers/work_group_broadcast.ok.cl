// A count that one work-item broadcasts bounds a loop with a barrier.
// expect: proved
// gpuproof: block=64 grid=1
__kernel void rounds(__global const uchar *counts) {
  const int mine = counts[get_local_id(0)];
  for (int left = work_group_broadcast(mine, 3); left > 0; --left)
    barrier(CLK_LOCAL_MEM_FENCE);
}
