// The correct twin of ticket_zero.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void ticket_zero(int *out, int *aux) {
  unsigned t = threadIdx.x;
  out[atomicAdd(aux, 1)] = t;
}
