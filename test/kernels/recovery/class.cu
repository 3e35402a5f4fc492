// A class of CUB that is not built in, behind an alias.
// options: -- -DGPUPROOF_READ_CCCL=0
// expect: unknown
// expect-message: 'BlockDiscontinuity'
// expect-message: a use of a built-in library (use of undeclared identifier 'Flags')
#include <cub/cub.cuh>
using Flags = cub::BlockDiscontinuity<int, 128>;
__global__ void heads(int *out) { // expect-here
  __shared__ Flags::TempStorage storage;
  int items[2] = {}, flags[2];
  Flags(storage).FlagHeads(flags, items, [](int a, int b) { return a != b; });
}
