// A function that is handed a pointer may go through it, whatever the directive says.
// expect: unknown
// expect-message: a call to 'next'
// gpuproof: block=64 grid=1
// gpuproof: pure next
__device__ int next(int *counter);
__global__ void take(int *out, int *counter) {
  out[threadIdx.x] = next(counter); // expect-here
}
