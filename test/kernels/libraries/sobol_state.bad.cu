// The direction vectors are too few for a Sobol state.
// expect: bug bounds
#include <curand_kernel.h>

__device__ unsigned directions[16];

// gpuproof: block=32 grid=1
__global__ void draw(curandStateSobol32 *states, float *out) {
  curand_init(directions, threadIdx.x, &states[threadIdx.x]); // expect-here
  out[threadIdx.x] = curand_uniform(&states[threadIdx.x]);
}
