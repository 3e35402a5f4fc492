// Tiles of one size are the same, whichever way they are made.
// expect: proved
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

// gpuproof: block=32 grid=1
__global__ void ranks(int *out) {
  const cg::thread_group parent = cg::tiled_partition(cg::this_thread_block(), 32);
  out[cg::tiled_partition(parent, 32).thread_rank()] = threadIdx.x;
}
