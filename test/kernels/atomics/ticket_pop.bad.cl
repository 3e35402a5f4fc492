// Slots are taken from the top down.
// Other threads push meanwhile.
// expect: bug race
// gpuproof: block=64 grid=any
__kernel void take(__global int *top, __global int *out) {
  int slot = get_local_id(0) & 1 ? atomic_dec(top) - 1 : atomic_inc(top);
  if (slot >= 0) out[slot] = get_global_id(0); // expect-here
}
