// This target has 163 KiB for a block.
// expect: proved
// options: --arch sm_80
template <int Step> __global__ void spread(float *out) {
  extern __shared__ float pool[];
  pool[Step * threadIdx.x] = 1;
  out[threadIdx.x] = pool[Step * threadIdx.x];
}

void run(float *out) {
  cudaFuncSetAttribute(spread<128>, cudaFuncAttributeMaxDynamicSharedMemorySize, 131072);
  spread<128><<<1, 256, 131072>>>(out);
}
