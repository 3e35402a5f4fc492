// expect: bug race
// expect-message: __threadfence() between reading its result and using the data
// gpuproof: block=1 grid=2
// gpuproof: requires tickets[0] == 0
__global__ void total(int *parts, unsigned *tickets, int *out) {
  parts[blockIdx.x] = blockIdx.x; // expect-here
  __threadfence();
  if (atomicAdd(tickets, 1) == 1)
    *out = parts[0] + parts[1]; // expect-here
}
