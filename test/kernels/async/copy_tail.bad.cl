// The last group copies what is left.
// It copies a whole tile.
// expect: bug bounds
// gpuproof: block=64 grid=any
// gpuproof: requires n >= 1 && get_num_groups(0) == (n + 63) / 64
// gpuproof: extent in[n]
// gpuproof: extent out[n]
__kernel void twice(__global const float *in, __global float *out, int n) {
  __local float tile[64];
  int first = get_group_id(0) * 64, count = min(64, n - first);
  event_t e = async_work_group_copy(tile, in + first, 64, 0); // expect-here
  wait_group_events(1, &e);
  tile[get_local_id(0)] *= 2;
  barrier(CLK_LOCAL_MEM_FENCE);
  e = async_work_group_copy(out + first, tile, count, 0);
  wait_group_events(1, &e);
}
