// An operator that keeps its first operand leaves each lane its own value.
// expect: bug divergence
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

// gpuproof: block=32 grid=1
__global__ void agree(const int *in) {
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  if (cg::reduce(warp, in[threadIdx.x], [](int a, int b) { return a; }) > 0) // expect-here
    __syncthreads(); // expect-here
}
