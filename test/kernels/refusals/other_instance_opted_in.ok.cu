// The attribute is set on the instance that is launched.
// expect: proved
template <int Step> __global__ void spread(float *out) {
  extern __shared__ float pool[];
  pool[Step * threadIdx.x] = 1;
  out[threadIdx.x] = pool[Step * threadIdx.x];
}

int main() {
  float *out;
  cudaMalloc(&out, 256 * sizeof(float));
  cudaFuncSetAttribute(spread<64>, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  spread<64><<<1, 256, 65536>>>(out);
}
