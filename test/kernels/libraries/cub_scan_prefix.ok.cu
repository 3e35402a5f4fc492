// A running prefix goes through the tiles of a row, and a raking scan may reuse its storage at once.
// expect: proved
#include <cub/cub.cuh>

struct Running {
  int total = 0;
  __device__ int operator()(int sum) { return (total += sum) - sum; }
};

// gpuproof: block=128 grid=1
__global__ void offsets(int *data) {
  using Scan = cub::BlockScan<int, 128>;
  __shared__ Scan::TempStorage storage;
  Running running;
  for (int tile = 0; tile < 4; ++tile) {
    int &item = data[tile * 128 + threadIdx.x];
    Scan(storage).ExclusiveSum(item, item, running);
  }
}
