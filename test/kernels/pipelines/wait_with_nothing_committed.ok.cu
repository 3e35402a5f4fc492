// A wait with nothing committed does not count against the next.
// expect: proved
// gpuproof: block=32 grid=1
#include <cuda/pipeline>
__global__ void gather(const int *in, int *out) {
  __shared__ int tile[32];
  auto pipe = cuda::make_pipeline();
  cuda::memcpy_async(tile + threadIdx.x, in + threadIdx.x, 4, pipe);
  pipe.consumer_wait();
  pipe.producer_commit();
  pipe.consumer_wait();
  out[threadIdx.x] = tile[threadIdx.x];
  pipe.consumer_wait();
}
