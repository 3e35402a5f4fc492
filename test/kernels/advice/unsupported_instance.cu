// No run of this instance gets anywhere, so it stands for a type that this build does not support.
// expect: unknown
// expect-message: need a macro of your build
#include <cassert>
template <class T> __device__ float widen(T value) {
#ifdef WITH_BYTES
  return value;
#endif
  assert(false); // expect-here
  return 0;
}
template <class T> __global__ void convert(const T *in, float *out) { out[threadIdx.x] = widen(in[threadIdx.x]); }
void run(const char *in, float *out) { convert<<<1, 64>>>(in, out); }
