// The call between the accesses may hold a barrier.
// expect: unknown
// expect-message: a call to 'wait'
// gpuproof: block=64 grid=1
__device__ void wait();
__global__ void mirror(float *out) {
  __shared__ float tile[64];
  tile[threadIdx.x] = threadIdx.x;
  wait(); // expect-here
  out[threadIdx.x] = tile[63 - threadIdx.x];
}
