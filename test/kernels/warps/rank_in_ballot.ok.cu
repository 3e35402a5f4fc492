// The lanes that voted yes have different ranks in the ballot.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void pack(int *out, const int *in) {
  int value = in[threadIdx.x];
  unsigned votes = __ballot_sync(~0u, value > 0);
  if (value > 0)
    out[__popc(votes & ((1u << threadIdx.x) - 1))] = threadIdx.x;
}
