// The consumer makes one round more than the producer.
// expect: bug divergence
// gpuproof: block=64 grid=any
__global__ void relay(int *out, int rounds) {
  __shared__ int tile[32];
  int sum = 0;
  __syncthreads();
  if (threadIdx.x < 32) { // expect-here
    for (int round = 0; round < rounds; ++round) {
      tile[threadIdx.x] = round;
      __barrier_sync(0); // expect-here
      __barrier_sync(0);
    }
  } else {
    for (int round = 0; round <= rounds; ++round) {
      __barrier_sync(0); // expect-here
      sum += tile[threadIdx.x - 32];
      __barrier_sync(0);
    }
  }
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}
