// Using an assumption outside its branch would miss this fault.
// expect: conditional
// expect-condition: values 0 <= in < 64
// gpuproof: block=64 grid=1
__global__ void assume_other_arm(int *out, const int *in, int n) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  tile[t] = t;
  __syncthreads();
  if (n > 0) {
    // gpuproof: assume in[t] >= 0 && in[t] < 64
  }
  tile[t] = n;
  __syncthreads();
  out[t] = tile[in[t]];
}
