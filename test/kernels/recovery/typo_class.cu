// CUB has no such class.
// expect: error
// expect-message: 'BlockReduse'
#include <cub/cub.cuh>
__global__ void sum() { cub::BlockReduse<int, 32>().Sum(1); }
