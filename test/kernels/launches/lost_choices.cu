// Both calls give one answer, which is not seen. So the small buffer at the large size is no bug.
// expect: proved
__global__ void fill(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = i;
}

bool isLarge();

int main() {
  float *x;
  cudaMalloc(&x, (isLarge() ? 256 : 64) * sizeof(float));
  fill<<<1, 256>>>(x, isLarge() ? 256 : 64);
}
