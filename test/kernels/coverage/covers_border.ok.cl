// The border and the interior are written by different statements.
// expect: proved
// gpuproof: block=64 grid=any
// gpuproof: requires n >= 2 && get_global_size(0) >= n
// gpuproof: extent out[n]
// gpuproof: covers out
__kernel void slope(__global const float *in, __global float *out, int n) {
  int i = get_global_id(0);
  if (i == 0 || i == n - 1) out[i] = 0;
  if (i > 0 && i < n - 1) out[i] = in[i + 1] - in[i];
}
