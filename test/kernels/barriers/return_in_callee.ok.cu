// The correct twin of return_in_callee.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__device__ void reverse(int *data, int n) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  if (t >= n) return;
  tile[t] = data[t];
  __syncthreads();
  data[t] = tile[n - 1 - t];
}
__global__ void return_in_callee(int *data, int *done) {
  reverse(data, 40);
}
