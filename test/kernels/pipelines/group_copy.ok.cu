// The block fetches a tile together, and waits for it.
// expect: proved
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;

// gpuproof: block=64 grid=any
__global__ void reverse(const int *in, int *out) {
  __shared__ int tile[64];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tile, in + blockIdx.x * 64, sizeof(tile));
  cg::wait(block);
  out[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x];
  cg::wait(block);
}
