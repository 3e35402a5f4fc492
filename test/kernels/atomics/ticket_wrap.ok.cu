// The correct twin of ticket_wrap.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void ticket_wrap(int *out, int *aux) {
  unsigned t = threadIdx.x;
  out[atomicAdd((unsigned *)aux, 1u << 20)] = t;
}
