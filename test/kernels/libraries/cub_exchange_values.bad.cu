// After an exchange, two threads hold one index.
// expect: bug race
#include <cub/cub.cuh>

// gpuproof: block=64 grid=1
__global__ void transpose(int *out) {
  using Exchange = cub::BlockExchange<int, 64, 8>;
  __shared__ Exchange::TempStorage storage;
  int items[8];
  for (int i = 0; i < 8; ++i)
    items[i] = threadIdx.x * 8 + i;
  Exchange(storage).BlockedToStriped(items);
  out[items[0] / 2] = items[1]; // expect-here
}
