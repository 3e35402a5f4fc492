// The output is written back to front.
// Thread 0 is left out.
// expect: bug coverage
// gpuproof: block=64 grid=any
// gpuproof: requires n >= 1 && get_global_size(0) >= n
// gpuproof: extent out[n]
// gpuproof: covers out // expect-here
__kernel void reverse(__global const int *in, __global int *out, int n) {
  int i = get_global_id(0);
  if (i > 0 && i < n) out[n - 1 - i] = in[i]; // expect-here
}
