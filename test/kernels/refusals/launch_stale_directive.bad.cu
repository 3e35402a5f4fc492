// The directive says 128 threads, and the only launch has 256.
// expect: bug launch
// expect: bug bounds
// checked: compute-sanitizer 2025.3.1 on an H100: an invalid access
// gpuproof: block=128
__global__ void reverse(float *data) {
  __shared__ float tile[128];
  tile[threadIdx.x] = data[threadIdx.x];  // expect-here
  __syncthreads();
  data[threadIdx.x] = tile[127 - threadIdx.x];
}
int main() {
  float *data;
  cudaMalloc(&data, 256 * sizeof(float));
  reverse<<<1, 256>>>(data);  // expect-here
}
