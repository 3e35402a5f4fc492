// Only the last thread comes to the assertion, so the instance is meant to be run.
// expect: bug assertion
#include <cassert>
template <int Size> __global__ void fill(float *out) {
  if (threadIdx.x >= Size)
    assert(false); // expect-here
  out[threadIdx.x] = 1;
}
void run(float *out) { fill<63><<<1, 64>>>(out); }
