// The host picks the widest vector that divides the row.
// expect: proved
#include <numeric>
template <class Vector> __global__ void first(const float *rows, Vector *out, unsigned length) {
  out[blockIdx.x] = *(const Vector *)(rows + (size_t)blockIdx.x * length);
}
void run(const float *rows, void *out, unsigned length) {
  switch (std::gcd(4u, length)) {
  case 4:
    return first<<<8, 1>>>(rows, (float4 *)out, length);
  case 2:
    return first<<<8, 1>>>(rows, (float2 *)out, length);
  }
}
