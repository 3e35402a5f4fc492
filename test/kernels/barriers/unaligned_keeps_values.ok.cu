// Where all threads meet at one instruction, what they load from each other is followed.
// expect: proved
// gpuproof: block=any grid=1
__global__ void broadcast(int *out, int start) {
  __shared__ int base;
  if (threadIdx.x == 0)
    base = start;
  __barrier_sync(0);
  out[(long)base + threadIdx.x] = 1;
}
