// The array has no length, so the indices must lie in the part that the kernel clears.
// expect: conditional
// expect-condition: values 0 <= expert < experts
__global__ void count(const int *expert, int *counts, int experts) {
  extern __shared__ int mine[];
  for (int i = threadIdx.x; i < experts; i += 64) mine[i] = 0;
  __syncthreads();
  atomicAdd(&mine[expert[threadIdx.x]], 1);
  __syncthreads();
  for (int i = threadIdx.x; i < experts; i += 64) counts[i] = mine[i];
}

void run(const int *expert, int *counts, int experts) {
  count<<<1, 64, experts * sizeof(int)>>>(expert, counts, experts);
}
