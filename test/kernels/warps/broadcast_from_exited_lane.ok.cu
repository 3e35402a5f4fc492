// Lane 0 is there to give every lane the same trip count.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void repeat(const int *counts, int *out) {
  if (threadIdx.x == 31)
    return;
  const int count = __shfl_sync(~0u, counts[threadIdx.x], 0);
  for (int i = 0; i < count; ++i)
    __syncwarp();
  out[threadIdx.x] = count;
}
