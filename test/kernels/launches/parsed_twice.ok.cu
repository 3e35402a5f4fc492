// One argument of the command line is parsed for the size, and again for the count.
// expect: proved
__global__ void fill(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = i;
}

int main(int argc, char **argv) {
  float *x;
  cudaMalloc(&x, atoi(argv[1]) * sizeof(float));
  fill<<<1, 256>>>(x, atoi(argv[1]));
}
