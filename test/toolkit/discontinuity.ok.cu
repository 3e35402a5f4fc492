// BlockDiscontinuity is not built in, so it is read from CUB's own source.
// expect: proved
#include <cub/block/block_discontinuity.cuh>
#include <cuda/std/functional>
// gpuproof: block=128 grid=1
__global__ void heads_of_heads(const int *in, int *out) {
  using Flags = cub::BlockDiscontinuity<int, 128>;
  __shared__ Flags::TempStorage storage;
  int items[1] = {in[threadIdx.x]}, flags[1];
  Flags(storage).FlagHeads(flags, items, cuda::std::not_equal_to<>());
  __syncthreads();
  Flags(storage).FlagHeads(items, flags, cuda::std::not_equal_to<>());
  out[threadIdx.x] = items[0];
}
