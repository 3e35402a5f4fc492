// The pipeline quits before the state's memory is reused.
// expect: proved
// gpuproof: block=64 grid=1
#include <cooperative_groups.h>
#include <cuda/pipeline>
__global__ void reuse(const int *in, int *out) {
  using State = cuda::pipeline_shared_state<cuda::thread_scope_block, 1>;
  __shared__ __align__(16) int pool[64], tile[64];
  auto block = cooperative_groups::this_thread_block();
  auto pipe = cuda::make_pipeline(block, reinterpret_cast<State *>(pool));
  pipe.producer_acquire();
  cuda::memcpy_async(block, tile, in, sizeof(tile), pipe);
  pipe.producer_commit();
  pipe.consumer_wait();
  int mine = tile[threadIdx.x];
  pipe.consumer_release();
  pipe.quit();
  block.sync();
  pool[threadIdx.x] = mine;
  block.sync();
  out[threadIdx.x] = pool[63 - threadIdx.x];
}
