// CUB loads n items and scans them, and one more is stored.
// expect: bug uninitialised
// gpuproof: block=64 grid=1
// gpuproof: requires n >= 1 && n <= 100
#include <cub/cub.cuh>
__global__ void cub_partial_scan(const int *in, int *out, int n) {
  int items[2]; // expect-here
  cub::LoadDirectBlocked(threadIdx.x, in, items, n);
  cub::BlockScan<int, 64>().InclusiveSum(items, items);
  cub::StoreDirectBlocked(threadIdx.x, out, items, n + 1); // expect-here
}
