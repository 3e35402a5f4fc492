// Nothing orders the start of the barrier with its first use.
// expect: bug race
#include <cuda/barrier>
// gpuproof: grid=1
// gpuproof: requires blockDim.x <= 256
__global__ void smooth(int *out, int steps) {
  __shared__ int cell[256];
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  if (threadIdx.x == 0)
    init(&bar, blockDim.x); // expect-here
  int v = out[threadIdx.x];
  for (int step = 0; step < steps; ++step) {
    cell[threadIdx.x] = v;
    auto token = bar.arrive(); // expect-here
    v *= 3;
    bar.wait(cuda::std::move(token));
    v += cell[blockDim.x - 1 - threadIdx.x];
    bar.arrive_and_wait();
  }
  out[threadIdx.x] = v;
}
