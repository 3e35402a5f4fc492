// A block streams tiles through two stages.
// expect: proved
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
      cuda::memcpy_async(block, ring[i % 2], in + 32 * i, sizeof(ring[0]), pipe);
    pipe.producer_commit();
  };
  fetch(0);
  for (int i = 0; i < tiles; ++i) {
    fetch(i + 1);
    pipe.consumer_wait();
    sum += ring[i % 2][31 - threadIdx.x];
    pipe.consumer_release();
  }
  out[threadIdx.x] = sum;
}
