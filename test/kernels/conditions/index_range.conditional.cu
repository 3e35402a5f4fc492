// Counts the tokens of each of 64 experts. Right if every id is one of those.
// expect: conditional
// expect-condition: values 0 <= expert < 64
__global__ void count(const int *expert, int *counts, int n) {
  __shared__ int mine[64];
  mine[threadIdx.x] = 0;
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += 64) atomicAdd(&mine[expert[i]], 1);
  __syncthreads();
  counts[threadIdx.x] = mine[threadIdx.x];
}
void run(const int *expert, int *counts, int n) { count<<<1, 64>>>(expert, counts, n); }
