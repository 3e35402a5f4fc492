// A stencil is run in place.
// expect: bug race
__global__ void shift(const float *in, float *out) {
  out[threadIdx.x] = in[threadIdx.x + 1]; // expect-here
}

int main() {
  float *data;
  cudaMalloc(&data, 129 * sizeof(float));
  shift<<<1, 64>>>(data, data);
}
