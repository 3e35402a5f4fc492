// The call may give each thread a slot of its own.
// expect: unknown
// expect-message: a call to 'claim'
// gpuproof: block=64 grid=1
__device__ void claim(int *);
__global__ void place(int *out) {
  int slot = 0;
  claim(&slot); // expect-here
  out[slot] = threadIdx.x;
}
