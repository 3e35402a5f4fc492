// The size and the count are different arguments of the command line.
// expect: bug bounds
__global__ void fill(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = i; // expect-here
}

int main(int argc, char **argv) {
  float *x;
  cudaMalloc(&x, atoi(argv[1]) * sizeof(float));
  fill<<<1, 256>>>(x, atoi(argv[2]));
}
