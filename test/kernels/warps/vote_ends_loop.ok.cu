// The vote of the block ends the loop in all threads at once.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void settle(int *level) {
  bool moved;
  do {
    const int next = max(level[threadIdx.x], level[threadIdx.x ^ 1] - 1);
    __syncthreads();
    moved = next != level[threadIdx.x];
    level[threadIdx.x] = next;
  } while (__syncthreads_or(moved));
}
