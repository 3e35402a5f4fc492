// The first active lane takes one ticket, where all need one.
// expect: bug race
// gpuproof: block=64 grid=2
#include <cooperative_groups.h>
__global__ void filter(int *out, int *count, const int *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, first = 0;
  if (in[i] <= 0)
    return;
  auto active = cooperative_groups::coalesced_threads();
  if (active.thread_rank() == 0)
    first = atomicAdd(count, 1);
  out[active.shfl(first, 0) + active.thread_rank()] = i; // expect-here
}
