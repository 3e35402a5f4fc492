// Taking tickets to differ when the counter also falls would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void ticket_both_ways(int *out, int *aux) {
  unsigned t = threadIdx.x;
  out[atomicAdd(aux, 1)] = t; // expect-here
  atomicSub(aux, 1);
}
