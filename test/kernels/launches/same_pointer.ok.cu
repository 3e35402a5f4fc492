// The output lies behind the input in one allocation.
// expect: proved
__global__ void shift(const float *in, float *out) {
  out[threadIdx.x] = in[threadIdx.x + 1];
}

int main() {
  float *data;
  cudaMalloc(&data, 129 * sizeof(float));
  shift<<<1, 64>>>(data, data + 65);
}
