// Two counters fill two lists.
// expect: proved
// gpuproof: block=64 grid=any
__kernel void split(__global const int *in, __global int *counts, __global int *low, __global int *high) {
  int v = in[get_global_id(0)];
  if (v < 0) low[atomic_inc(&counts[0])] = v;
  else high[atomic_inc(&counts[1])] = v;
}
