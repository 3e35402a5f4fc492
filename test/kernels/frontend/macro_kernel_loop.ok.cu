// expect: proved
__device__ void meet() { __syncthreads(); }
#define DEFINE(name) __device__ void name(int t) { int i = 0; do { if (i == t) break; } while (++i < 4); meet(); }
DEFINE(search)
// gpuproof: block=4 grid=1
__global__ void k() { search(threadIdx.x); }
