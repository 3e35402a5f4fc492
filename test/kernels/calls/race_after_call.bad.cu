// Both accesses follow the call, so whatever it does, it cannot order them.
// expect: bug race
// gpuproof: block=64 grid=1
__device__ float sample(const float *);
__global__ void mirror(const float *in, float *out) {
  __shared__ float tile[64];
  int t = threadIdx.x;
  tile[t] = sample(in + t); // expect-here
  out[t] = tile[63 - t];    // expect-here
}
