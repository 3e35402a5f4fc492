// Indices that pass through shared memory are followed, wherever a named barrier stands.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void last(int *out) {
  __shared__ int slot[64];
  slot[threadIdx.x] = 63 - threadIdx.x;
  __syncthreads();
  out[slot[threadIdx.x ^ 1]] = threadIdx.x;
  asm volatile("bar.sync 1, 64;");
}

// gpuproof: block=64 grid=1
__global__ void first(int *out) {
  __shared__ int slot[64];
  asm volatile("bar.sync 1, 64;");
  slot[threadIdx.x] = 63 - threadIdx.x;
  __syncthreads();
  out[slot[threadIdx.x ^ 1]] = threadIdx.x;
}

// gpuproof: block=64 grid=1
__global__ void everywhere(int *out) {
  __shared__ int slot[64];
  asm volatile("bar.sync 1, 64;");
  slot[threadIdx.x] = 63 - threadIdx.x;
  __syncthreads();
  asm volatile("bar.sync 1, 64;");
  out[slot[threadIdx.x ^ 1]] = threadIdx.x;
  asm volatile("bar.sync 1, 64;");
}

// gpuproof: block=64 grid=1
__global__ void instead(int *out, int rounds) {
  __shared__ int slot[64];
  for (int round = 0; round < rounds; ++round) {
    slot[threadIdx.x] = 63 - threadIdx.x;
    asm volatile("bar.sync 1, 64;");
    out[slot[threadIdx.x ^ 1]] = threadIdx.x;
    asm volatile("bar.sync 1, 64;");
  }
}
