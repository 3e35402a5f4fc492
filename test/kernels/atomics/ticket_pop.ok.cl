// Slots are taken from the top down.
// expect: proved
// gpuproof: block=64 grid=any
__kernel void take(__global int *top, __global int *out) {
  int slot = atomic_dec(top) - 1;
  if (slot >= 0) out[slot] = get_global_id(0);
}
