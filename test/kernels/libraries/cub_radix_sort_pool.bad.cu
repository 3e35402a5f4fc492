// The memory of a collective is used again with no barrier.
// expect: bug race
#include <cub/cub.cuh>

// gpuproof: block=64 grid=1
__global__ void reuse(int *data) {
  using Collective = cub::BlockRadixSort<int, 64, 8>;
  __shared__ union {
    Collective::TempStorage storage;
    int tile[64];
  } pool;
  int items[8] = {int(threadIdx.x)};
  Collective(pool.storage).Sort(items); // expect-here
  pool.tile[63 - threadIdx.x] = items[0]; // expect-here
}
