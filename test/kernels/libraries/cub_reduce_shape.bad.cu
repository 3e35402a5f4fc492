// The reduction is declared for one row of 256 threads, and the block has 8 rows.
// expect: bug assertion
// expect: bug race
#include <cub/cub.cuh>

// gpuproof: block=32,8 grid=1
__global__ void total(int *out) {
  const int sum = cub::BlockReduce<int, 256>().Sum(1); // expect-here
  if (threadIdx.x + threadIdx.y == 0)
    *out = sum;
}
