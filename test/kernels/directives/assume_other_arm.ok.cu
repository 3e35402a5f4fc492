// The correct twin of assume_other_arm.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void assume_other_arm(int *out, const int *in) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  tile[t] = t;
  __syncthreads();
  // gpuproof: assume in[t] >= 0 && in[t] < 64
  out[t] = tile[in[t]];
}
