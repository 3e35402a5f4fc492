// All threads get the same from the function, so they pass the barrier together.
// expect: proved
// gpuproof: block=64 grid=1
// gpuproof: pure rounds
__device__ int rounds(int size);
__global__ void wait(int *out, int size) {
  if (rounds(size) > 2) __syncthreads();
  out[threadIdx.x] = 1;
}
