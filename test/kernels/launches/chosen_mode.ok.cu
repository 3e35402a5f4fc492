// Each mode runs on the buffer that was made for it.
// expect: proved
__global__ void fill(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = i;
}

static void run(const char *mode, float *x) {
  if (strcmp(mode, "large") == 0)
    fill<<<1, 256>>>(x, 256);
  else
    fill<<<1, 64>>>(x, 64);
}

int main() {
  float *x;
  cudaMalloc(&x, 64 * sizeof(float));
  run("small", x);
}
