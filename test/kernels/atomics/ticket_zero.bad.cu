// Taking tickets to differ when 0 is added would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void ticket_zero(int *out, int *aux) {
  unsigned t = threadIdx.x;
  out[atomicAdd(aux, t & 1)] = t; // expect-here
}
