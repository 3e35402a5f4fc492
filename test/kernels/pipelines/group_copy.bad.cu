// The wait leaves the newest copy in flight.
// expect: bug race
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;

// gpuproof: block=64 grid=any
__global__ void reverse(const int *in, int *out) {
  __shared__ int tile[64];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tile, in + blockIdx.x * 64, sizeof(tile)); // expect-here
  cg::wait_prior<1>(block);
  out[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x]; // expect-here
  cg::wait(block);
}
