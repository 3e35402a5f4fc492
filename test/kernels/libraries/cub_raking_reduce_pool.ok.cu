// A barrier parts a collective from the next use of its memory.
// expect: proved
#include <cub/cub.cuh>

// gpuproof: block=64 grid=1
__global__ void reuse(int *data) {
  using Collective = cub::BlockReduce<int, 64, cub::BLOCK_REDUCE_RAKING>;
  __shared__ union {
    Collective::TempStorage storage;
    int tile[64];
  } pool;
  int items[8] = {int(threadIdx.x)};
  Collective(pool.storage).Sum(items);
  __syncthreads();
  pool.tile[63 - threadIdx.x] = items[0];
}
