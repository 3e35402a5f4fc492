// One thread satisfies the precondition, but no launch does.
// expect: error
// expect-message: satisfy the preconditions
// gpuproof: block=64 grid=1
// gpuproof: requires threadIdx.x == 0
__global__ void requires_thread(int *out) {
  unsigned t = threadIdx.x;
  out[0] = t;
}
