// The assertion is for a mode that the kernel does not list.
// expect: conditional
// expect-condition: requires mode == 0 || mode == 1
#include <cassert>
// gpuproof: block=64 grid=1
__global__ void pool(float *out, int mode) {
  switch (mode) {
  case 0: out[threadIdx.x] = 0; break;
  case 1: out[threadIdx.x] = 1; break;
  default: assert(false);
  }
}
