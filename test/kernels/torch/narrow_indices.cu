// The dispatch makes an instance for bytes too, whose indices are no more at fault than the others.
// expect: unknown
// expect-message: this needs an element of 'experts' that is out of range
#include <ATen/ATen.h>
template <class T> __global__ void count(const T *experts) {
  __shared__ int seen[8];
  seen[experts[0]] = 1; // expect-here
}
void run(at::Tensor experts) {
  AT_DISPATCH_SWITCH(experts.scalar_type(), "count", AT_DISPATCH_CASE(at::kChar, [&] {
    count<<<1, 1>>>(experts.data_ptr<scalar_t>());
  }));
}
