// Packs the positive numbers of a warp. Correct, but the index comes from a vote.
// gpuproof: block=32 grid=1
__global__ void pack(const int *in, int *out) {
  int value = in[threadIdx.x];
  unsigned votes = __ballot_sync(~0u, value > 0);
  int place = __popc(votes & ((1u << threadIdx.x) - 1));
  if (value > 0) out[place] = value;
}
