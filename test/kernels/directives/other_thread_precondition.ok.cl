// A precondition about any other thread holds of one in the same block too.
// expect: proved
// gpuproof: block=64 grid=4
__kernel void scatter(__global int *out, __global const int *to) {
  size_t i = get_global_id(0);
  __requires(to[i] != to[__other_int(i)]);
  out[to[i]] = i;
}
