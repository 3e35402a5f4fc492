// Each thread seeds and draws from a Sobol state of its own.
// expect: proved
#include <curand_kernel.h>

__device__ unsigned directions[32];

// gpuproof: block=32 grid=1
__global__ void draw(curandStateSobol32 *states, float *out) {
  curand_init(directions, threadIdx.x, &states[threadIdx.x]);
  out[threadIdx.x] = curand_uniform(&states[threadIdx.x]);
}
