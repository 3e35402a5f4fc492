// The scan takes over the storage of the sort with no barrier.
// expect: bug race
#include <cub/cub.cuh>

// gpuproof: block=64 grid=any
// gpuproof: requires n >= 0 && n <= 1 << 20 && gridDim.x <= 4096
// gpuproof: extent data[n]
__global__ void ranks(int *data, int n) {
  using Load = cub::BlockLoad<int, 64, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Sort = cub::BlockRadixSort<int, 64, 4>;
  using Scan = cub::BlockScan<int, 64>;
  using Store = cub::BlockStore<int, 64, 4, cub::BLOCK_STORE_TRANSPOSE>;
  __shared__ union {
    Load::TempStorage load;
    Sort::TempStorage sort;
    Scan::TempStorage scan;
    Store::TempStorage store;
  } storage;
  const int start = blockIdx.x * 256;
  int items[4], total;
  Load(storage.load).Load(data + start, items, n - start, 0);
  __syncthreads();
  Sort(storage.sort).Sort(items); // expect-here
  Scan(storage.scan).ExclusiveSum(items, items, total); // expect-here
  __syncthreads();
  Store(storage.store).Store(data + start, items, n - start);
}
