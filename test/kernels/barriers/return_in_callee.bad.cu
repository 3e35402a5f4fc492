// Spare threads return from a function, and go on past its barrier.
// expect: bug divergence
// gpuproof: block=64 grid=1
__device__ void reverse(int *data, int n) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  if (t >= n) return; // expect-here
  tile[t] = data[t];
  __syncthreads(); // expect-here
  data[t] = tile[n - 1 - t];
}
__global__ void return_in_callee(int *data, int *done) {
  reverse(data, 40);
  done[threadIdx.x] = 1;
}
