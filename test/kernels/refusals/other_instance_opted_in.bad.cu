// The attribute is set on another instance than the one that is launched.
// expect: bug launch
// expect-message: the kernel may have 49152
template <int Step> __global__ void spread(float *out) {
  extern __shared__ float pool[];
  pool[Step * threadIdx.x] = 1;
  out[threadIdx.x] = pool[Step * threadIdx.x];
}

int main() {
  float *out;
  cudaMalloc(&out, 256 * sizeof(float));
  cudaFuncSetAttribute(spread<32>, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  spread<64><<<1, 256, 65536>>>(out); // expect-here
}
