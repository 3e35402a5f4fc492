// The output is written back to front.
// expect: proved
// gpuproof: block=64 grid=any
// gpuproof: requires n >= 1 && get_global_size(0) >= n
// gpuproof: extent out[n]
// gpuproof: covers out
__kernel void reverse(__global const int *in, __global int *out, int n) {
  int i = get_global_id(0);
  if (i < n) out[n - 1 - i] = in[i];
}
