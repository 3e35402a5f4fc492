// The swizzle of the reader is wider than the part that is filled.
// expect: bug uninitialised
// gpuproof: block=128 grid=1
__global__ void swizzle(const float *in, float *out) {
  __shared__ float tile[256];
  unsigned t = threadIdx.x;
  tile[t ^ (t >> 3)] = in[t];
  __syncthreads();
  out[t] = tile[t ^ 141]; // expect-here
}
