// The correct twin of broadcast_in_loop.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void broadcast_in_loop(const float *in, float *out, int n) {
  float loaded, sum = 0;
  for (int k = 0; k < n; ++k) {
    if (threadIdx.x % 32 < 4) loaded = in[k];
    sum += __shfl_sync(0xffffffff, loaded, 3);
  }
  out[threadIdx.x] = sum;
}
