// The correct twin of halo.bad.cl.
// expect: proved
// gpuproof: block=64 grid=any
__kernel void halo(__global const float *in, __global float *out, __local float *tile) {
  int t = get_local_id(0), i = get_global_id(0);
  tile[t + 2] = in[i + 2];
  if (t < 2) tile[t] = in[i];
  if (t >= 62) tile[t + 4] = in[i + 4];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
  for (int d = 0; d < 5; ++d) sum += tile[t + d];
  out[i] = sum;
}
