// Each warp votes for itself, and one may leave the other at the barrier.
// expect: bug divergence
// gpuproof: block=64 grid=1
__global__ void settle(int *level) {
  bool moved;
  do {
    const int next = max(level[threadIdx.x], level[threadIdx.x ^ 1] - 1);
    __syncthreads(); // expect-here
    moved = next != level[threadIdx.x];
    level[threadIdx.x] = next;
  } while (__syncthreads(), __any_sync(~0u, moved)); // expect-here
}
