// The correct twin of ticket_both_ways.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void ticket_both_ways(int *out, int *aux) {
  unsigned t = threadIdx.x;
  out[atomicAdd(aux, 1)] = t;
  atomicAdd(aux, 1);
}
