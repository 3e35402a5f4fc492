// The only launch does not meet the kernel's precondition.
// expect: bug launch
// gpuproof: requires blockDim.x <= 128 // expect-here
__global__ void spread(float *out) {
  __shared__ float tile[128];
  tile[threadIdx.x] = 1;
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = tile[0];
}
void run(float *out) { spread<<<4, 256>>>(out); }  // expect-here
