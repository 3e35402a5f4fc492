// Packs the positive numbers of a warp. Correct, but the index comes from a scan.
// gpuproof: block=32 grid=1
#include <cooperative_groups/scan.h>
__global__ void pack(const int *in, int *out) {
  namespace cg = cooperative_groups;
  int value = in[threadIdx.x];
  int place = cg::exclusive_scan(cg::tiled_partition<32>(cg::this_thread_block()), int(value > 0));
  if (value > 0) out[place] = value;
}
