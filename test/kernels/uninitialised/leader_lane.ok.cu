// The correct twin of leader_lane.bad.cu.
// expect: proved
// gpuproof: block=96 grid=any
__global__ void leader_lane(const int *in, int *count, int *out) {
  int i = blockIdx.x * 96 + threadIdx.x, lane = threadIdx.x % 32;
  unsigned mask = __ballot_sync(0xffffffff, in[i] > 0);
  if (in[i] > 0) {
    int leader = __ffs(mask) - 1, start = 0;
    if (lane == leader) start = atomicAdd(count, __popc(mask));
    out[i] = __shfl_sync(mask, start, leader);
  }
}
