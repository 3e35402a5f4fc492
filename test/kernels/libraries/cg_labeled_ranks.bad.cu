// The parts are numbered from 0 in each warp, whatever their labels.
// expect: bug race
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

// gpuproof: block=64 grid=1
__global__ void parts(int *out) {
  auto part = cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), threadIdx.x / 8);
  if (part.thread_rank() == 0)
    out[part.meta_group_rank()] = threadIdx.x; // expect-here
}
