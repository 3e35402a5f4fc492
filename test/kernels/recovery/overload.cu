// An overload that is not built in.
// options: -- -DGPUPROOF_READ_CCCL=0
// expect: unknown
// expect-message: 'store'
#include <cuda/atomic>
__global__ void raise(volatile cuda::atomic<int> *flag) { flag->store(1); } // expect-here
