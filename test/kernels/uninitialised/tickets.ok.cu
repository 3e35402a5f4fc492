// The correct twin of tickets.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void tickets(const int *in, int *out) {
  __shared__ int list[64], count;
  int t = threadIdx.x;
  if (t == 0) count = 0;
  __syncthreads();
  if (in[t] > 0) {
    int slot = atomicAdd(&count, 1);
    list[slot] = t;
  }
  __syncthreads();
  if (t < count) out[t] = list[t];
}
