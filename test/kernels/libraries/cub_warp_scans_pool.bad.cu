// The memory of a collective is used again with no barrier.
// expect: bug race
#include <cub/cub.cuh>

// gpuproof: block=64 grid=1
__global__ void reuse(int *data) {
  using Collective = cub::BlockScan<int, 64, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ union {
    Collective::TempStorage storage;
    int tile[64];
  } pool;
  int items[8] = {int(threadIdx.x)};
  Collective(pool.storage).InclusiveSum(items, items); // expect-here
  pool.tile[63 - threadIdx.x] = items[0]; // expect-here
}
