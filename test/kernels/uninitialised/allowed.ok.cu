// A directive accepts the fault at the read, or at its use.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void allowed(float *out) {
  __shared__ float noise[32], more[32];
  float seed = noise[threadIdx.x]; // gpuproof: allow uninitialised -- any seed will do
  float other = more[threadIdx.x];
  out[threadIdx.x] = seed;
  out[32 + threadIdx.x] = other; // gpuproof: allow uninitialised -- so will this
}
