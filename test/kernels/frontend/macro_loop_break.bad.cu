// expect: bug divergence
// Each thread comes to the barrier in another iteration.
#define SEARCH(t) for (int i = 0; i < 4; ++i) { if (i == t) { __syncthreads(); break; } }
// gpuproof: block=4 grid=1
__global__ void k() {
  SEARCH(threadIdx.x) // expect-here
}
