// Small atomics and flags take four bytes each.
// expect: proved
#include <cuda/atomic>

// gpuproof: block=64 grid=1
__global__ void raise(cuda::std::atomic_flag *flag, cuda::atomic<short> *count) {
  __shared__ __align__(4) char pool[256];
  reinterpret_cast<cuda::atomic<bool> *>(pool)[threadIdx.x].store(true);
  short expected = -1;
  if (!flag->test_and_set() && !count->compare_exchange_strong(expected, 2))
    count->fetch_min(expected);
}
