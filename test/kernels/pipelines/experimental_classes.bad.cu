// The toolkit's older classes, with an arrival before the copy has ended.
// expect: bug race
// gpuproof: block=32 grid=1
#include <cuda_pipeline.h>
namespace ex = nvcuda::experimental;
__global__ void mirror(const int *in, int *out) {
  __shared__ int tile[32];
  __shared__ ex::awbarrier filled;
  if (threadIdx.x == 0)
    init(&filled, 32);
  __syncthreads();
  ex::pipeline pipe;
  memcpy_async(tile[threadIdx.x], in[threadIdx.x], pipe); // expect-here
  pipe.commit();
  filled.arrive_and_wait();
  out[threadIdx.x] = tile[31 - threadIdx.x]; // expect-here
  pipe.wait_prior<0>();
}
