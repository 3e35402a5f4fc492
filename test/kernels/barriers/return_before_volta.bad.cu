// Before sm_70, a return before a barrier is a divergence.
// expect: bug divergence
// options: -- --cuda-gpu-arch=sm_60
// gpuproof: block=64 grid=1
__global__ void return_before_volta(int *out) {
  if (threadIdx.x >= 48) return; // expect-here
  __syncthreads(); // expect-here
  out[threadIdx.x] = 1;
}
