// A class of CUB that is not built in, behind an alias.
// expect: unknown
// expect-message: 'BlockDiscontinuity'
#include <cub/cub.cuh>
using Flags = cub::BlockDiscontinuity<int, 128>;
__global__ void heads(int *out) {
  __shared__ Flags::TempStorage storage;
  int items[2] = {}, flags[2];
  Flags(storage).FlagHeads(flags, items, [](int a, int b) { return a != b; });
}
