// The size is no multiple of the alignment that its type promises.
// expect: bug async
// expect-message: no multiple of its alignment
// gpuproof: block=32 grid=1
#include <cuda/pipeline>
__global__ void gather(const float *in, float *out) {
  __shared__ __align__(16) float tile[32][4];
  auto pipe = cuda::make_pipeline();
  cuda::memcpy_async(tile[threadIdx.x], in + 4 * threadIdx.x, cuda::aligned_size_t<16>(12), pipe); // expect-here
  pipe.producer_commit();
  pipe.consumer_wait();
  cuda::memcpy_async(out + 3 * threadIdx.x, tile[threadIdx.x], 12, pipe);
}
