// Nothing of libcu++ is declared, so the reason is the header.
// expect: unknown
// expect-message: a use of 'cuda/std/complex'
#include <cuda/std/complex>
__global__ void square(cuda::std::complex<float> *data) { data[threadIdx.x] *= data[threadIdx.x]; } // expect-here
