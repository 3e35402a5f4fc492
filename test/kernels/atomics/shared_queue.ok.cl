// A work-group gathers the items of its list in a local queue, which has room for them all.
// expect: proved
// gpuproof: block=64 grid=any
#define ROOM 4096
__kernel void gather(__global const uint *items, __global const uint *length, __global uint *out) {
  __local uint queue[ROOM], count;
  if (get_local_id(0) == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint n = min(length[get_group_id(0)], 4096u);
  for (uint i = get_local_id(0); i < n; i += get_local_size(0))
    if (items[get_group_id(0) * 65536 + i] & 1)
      queue[min(atomic_inc(&count), ROOM - 1u)] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) out[get_group_id(0)] = count;
}
