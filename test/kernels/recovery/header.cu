// Nothing of libcu++ is declared, so the reason is the header.
// options: -- -DGPUPROOF_READ_CCCL=0
// expect: unknown
// expect-message: a use of 'cuda/std/complex'
#include <cuda/std/complex>
__global__ void square(cuda::std::complex<float> *data) { data[threadIdx.x] *= data[threadIdx.x]; } // expect-here
