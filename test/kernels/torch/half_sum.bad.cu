// The sum of halves is a plain update.
// expect: bug race
#include <ATen/cuda/detail/KernelUtils.h>
#include <THC/THCAtomics.cuh>
template <class T> __global__ void add(const T *in, T *sum, int n) {
  CUDA_KERNEL_LOOP(i, n) {
    const T value = in[i] > 0 ? T(abs(in[i]) * 2) : -in[i];
    *sum += value; // expect-here
  }
}
void run(at::Tensor x, at::Tensor sum) {
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, x.scalar_type(), "add", [&] {
    add<<<4, 64>>>(x.data_ptr<scalar_t>(), sum.data_ptr<scalar_t>(), x.numel());
  });
}
