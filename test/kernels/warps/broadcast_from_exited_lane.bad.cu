// The lane that is asked has exited, so each lane may get another count.
// expect: unknown
// expect-message: divergence: the result of the shuffle, vote or reduction on line 9
// options: --checks race,divergence
// gpuproof: block=32 grid=1
__global__ void repeat(const int *counts, int *out) {
  if (threadIdx.x == 31)
    return;
  const int count = __shfl_sync(~0u, counts[threadIdx.x], 31);
  for (int i = 0; i < count; ++i)
    __syncwarp(); // expect-here
  out[threadIdx.x] = count;
}
