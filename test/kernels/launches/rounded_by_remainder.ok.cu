// expect: proved
__global__ void fill(int *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = i;
}

int blocks_for(int n, int size) { return n % size != 0 ? n / size + 1 : n / size; }

void launch(int n) {
  int *out;
  cudaMalloc(&out, n * sizeof(int));
  fill<<<blocks_for(n, 128), 128>>>(out, n);
}
