// A wait with nothing committed returns, and leaves the copy in flight.
// expect: bug race
// gpuproof: block=32 grid=1
#include <cuda/pipeline>
__global__ void gather(const int *in, int *out) {
  __shared__ int tile[32];
  auto pipe = cuda::make_pipeline();
  cuda::memcpy_async(tile + threadIdx.x, in + threadIdx.x, 4, pipe); // expect-here
  pipe.consumer_wait();
  pipe.producer_commit();
  out[threadIdx.x] = tile[threadIdx.x]; // expect-here
  pipe.consumer_wait();
}
