// An overload that is not built in.
// expect: unknown
// expect-message: 'store'
#include <cuda/atomic>
__global__ void raise(volatile cuda::atomic<int> *flag) { flag->store(1); } // expect-here
