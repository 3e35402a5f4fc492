// The precondition allows an amount that takes the counter round in two steps.
// expect: bug race
// gpuproof: block=64 grid=1
// gpuproof: requires u == 0x80000000u || u == 1
__global__ void ticket_stride_arg(int *out, int *aux, unsigned u) {
  unsigned t = threadIdx.x;
  out[atomicAdd((unsigned *)aux, u)] = t; // expect-here
}
