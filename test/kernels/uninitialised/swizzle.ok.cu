// The correct twin of swizzle.bad.cu.
// expect: proved
// gpuproof: block=128 grid=1
__global__ void swizzle(const float *in, float *out) {
  __shared__ float tile[256];
  unsigned t = threadIdx.x;
  tile[t ^ (t >> 3)] = in[t];
  __syncthreads();
  out[t] = tile[t ^ 77];
}
