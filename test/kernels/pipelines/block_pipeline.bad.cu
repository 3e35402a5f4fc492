// A stage is released before it is read.
// expect: bug race
#include <cuda/pipeline>

// gpuproof: block=32 grid=1
// gpuproof: requires tiles >= 0 && tiles <= 1024
__global__ void stream(const int *in, int *out, int tiles) {
  __shared__ int ring[2][32];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cooperative_groups::this_thread_block();
  auto pipe = cuda::make_pipeline(block, &state);
  int sum = 0;
  const auto fetch = [&](int i) {
    pipe.producer_acquire();
    if (i < tiles)
      cuda::memcpy_async(block, ring[i % 2], in + 32 * i, sizeof(ring[0]), pipe); // expect-here
    pipe.producer_commit();
  };
  fetch(0);
  for (int i = 0; i < tiles; ++i) {
    fetch(i + 1);
    pipe.consumer_wait();
    pipe.consumer_release();
    sum += ring[i % 2][31 - threadIdx.x]; // expect-here
  }
  out[threadIdx.x] = sum;
}
