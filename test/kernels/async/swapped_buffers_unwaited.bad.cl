// Double buffering that swaps the pointers without waiting for the copy.
// expect: bug race
// expect: bug async
#define TILE 64

// gpuproof: block=64 grid=any
// gpuproof: requires tiles >= 1 && tiles <= 1000000
// gpuproof: extent sources[tiles * TILE]
__kernel void sum_pull(__global const float4 *sources, int tiles, __global float4 *pull) {
  __local float4 first[TILE], second[TILE];
  __local float4 *ready = first, *filling = second;
  float4 own = pull[get_global_id(0)], total = 0.0f;
  event_t copy = async_work_group_copy(ready, sources, TILE, 0);
  wait_group_events(1, &copy);
  for (int tile = 0; tile < tiles; ++tile) {
    bool more = tile + 1 < tiles;
    if (more) copy = async_work_group_copy(filling, sources + (tile + 1) * TILE, TILE, 0);  // expect-here
    for (int j = 0; j < TILE; ++j) total += ready[j] - own;  // expect-here
    barrier(CLK_LOCAL_MEM_FENCE);
    __local float4 *consumed = ready;
    ready = filling;
    filling = consumed;
  }
  if (tiles > 1) wait_group_events(1, &copy);
  pull[get_global_id(0)] = total;
}
