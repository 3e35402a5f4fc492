// A tile is fetched row by row under one event.
// Each row gets an event of its own, and only the last is waited for.
// expect: bug race
// expect: bug async
// gpuproof: block=16,16 grid=any,any
// gpuproof: requires pitch == get_global_size(0)
// gpuproof: requires pitch <= 16384 && get_global_size(1) <= 16384
__kernel void flip(__global const float *in, __global float *out, int pitch) {
  __local float tile[16][16];
  size_t corner = get_group_id(1) * 16 * pitch + get_group_id(0) * 16;
  event_t e = 0;
  for (int row = 0; row < 16; ++row) e = async_work_group_copy(tile[row], in + corner + row * pitch, 16, 0); // expect-here
  wait_group_events(1, &e);
  out[get_global_id(1) * pitch + get_global_id(0)] = tile[get_local_id(0)][get_local_id(1)]; // expect-here
}
