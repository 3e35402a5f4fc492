// The loop that fills the table stops one element short.
// expect: bug uninitialised
// gpuproof: block=any grid=any
__global__ void strided_fill(const float *in, float *out) {
  __shared__ float table[300];
  for (int i = threadIdx.x; i < 299; i += blockDim.x) table[i] = in[i];
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < 300; ++i) sum += table[i]; // expect-here
  if (threadIdx.x == 0) out[blockIdx.x] = sum; // expect-here
}
