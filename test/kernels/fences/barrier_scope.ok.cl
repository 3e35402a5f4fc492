// A barrier of the device's scope is a fence towards the last group.
// expect: proved
// gpuproof: block=1 grid=2
// gpuproof: requires *(global int *)done == 0
__kernel void sum(__global int *parts, __global atomic_int *done, __global int *out) {
  parts[get_group_id(0)] = 1;
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  const int ticket = atomic_fetch_add_explicit(done, 1, memory_order_relaxed);
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  if (ticket == 1)
    *out = parts[0] + parts[1];
}
