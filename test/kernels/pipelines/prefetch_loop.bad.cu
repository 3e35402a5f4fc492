// Three batches are in flight in a ring of two.
// expect: bug race
#include <cuda/pipeline>
// gpuproof: block=64 grid=1
// gpuproof: requires batches >= 0 && batches <= 1024
__global__ void sum(const int *in, int *out, int batches) {
  __shared__ int ring[2][64];
  const int t = threadIdx.x;
  auto pipe = cuda::make_pipeline();
  int total = 0;
  for (int done = 0, fetched = 0; done < batches; ++done) {
    for (; fetched < batches && fetched < done + 3; ++fetched) {
      pipe.producer_acquire();
      cuda::memcpy_async(&ring[fetched % 2][t], in + fetched * 64 + t, sizeof(int), pipe); // expect-here
      pipe.producer_commit();
    }
    pipe.consumer_wait();
    __syncthreads();
    total += ring[done % 2][63 - t];
    __syncthreads();
    pipe.consumer_release();
  }
  out[t] = total;
}
