// The copy is shorter than what is read.
// expect: bug uninitialised
// gpuproof: block=64 grid=1
__kernel void async_fill(__global const float *in, __global float *out) {
  __local float tile[128];
  event_t done = async_work_group_copy(tile, in, 127, 0);
  wait_group_events(1, &done);
  out[get_local_id(0)] = tile[2 * get_local_id(0) + 1]; // expect-here
}
