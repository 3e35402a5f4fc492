// Not every thread that draws a ticket fills its slot.
// expect: bug uninitialised
// gpuproof: block=64 grid=1
__global__ void tickets(const int *in, int *out) {
  __shared__ int list[64], count;
  int t = threadIdx.x;
  if (t == 0) count = 0;
  __syncthreads();
  if (in[t] > 0) {
    int slot = atomicAdd(&count, 1);
    if (t != 5) list[slot] = t;
  }
  __syncthreads();
  if (t < count) out[t] = list[t]; // expect-here
}
