// Forgetting that a counter goes round would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void ticket_wrap(int *out, int *aux) {
  unsigned t = threadIdx.x;
  out[atomicAdd((unsigned *)aux, 1u << 30)] = t; // expect-here
}
