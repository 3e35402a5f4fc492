// expect: bug divergence
// The whole function is one macro, and the barrier is in a call.
__device__ void meet() { __syncthreads(); } // expect-here
#define DEFINE(name) __device__ void name(int t) { int i = 0; do { if (i == t) { meet(); return; } } while (++i < 4); }
DEFINE(search) // expect-here
// gpuproof: block=4 grid=1
__global__ void k() { search(threadIdx.x); }
