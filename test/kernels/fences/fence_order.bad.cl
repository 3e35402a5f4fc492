// The ticket is drawn with too weak an order.
// expect: bug race
uint draw(__global atomic_uint *tickets, memory_order order) {
  return atomic_fetch_add_explicit(tickets, 1, order, memory_scope_device);
}

// gpuproof: block=1 grid=2
// gpuproof: requires tickets[0] == 0
__kernel void last_group(__global int *parts, __global uint *tickets, __global int *total) {
  parts[get_group_id(0)] = get_group_id(0); // expect-here
  if (draw((__global atomic_uint *)tickets, memory_order_acquire) == get_num_groups(0) - 1)
    *total = parts[0] + parts[1]; // expect-here
}
