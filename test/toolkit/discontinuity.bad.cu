// No barrier comes before the storage is used again, which CUB's own source shows.
// expect: bug race
#include <cub/block/block_discontinuity.cuh>
#include <cuda/std/functional>
// gpuproof: block=128 grid=1
__global__ void heads_of_heads(const int *in, int *out) {
  using Flags = cub::BlockDiscontinuity<int, 128>;
  __shared__ Flags::TempStorage storage;
  int items[1] = {in[threadIdx.x]}, flags[1];
  Flags(storage).FlagHeads(flags, items, cuda::std::not_equal_to<>());
  Flags(storage).FlagHeads(items, flags, cuda::std::not_equal_to<>());
  out[threadIdx.x] = items[0];
}
