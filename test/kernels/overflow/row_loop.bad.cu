// 65536 x 50257 logits: from row 42730 on, `row * columns + j` does not fit an int.
// expect: bug overflow
// expect: bug bounds
// checked: compute-sanitizer 2025.3.1 on an H100: an invalid access
__global__ void clear(float *logits, int rows, int columns) {
  for (int row = blockIdx.x; row < rows; row += gridDim.x)
    for (int j = threadIdx.x; j < columns; j += blockDim.x)
      logits[row * columns + j] = 0;  // expect-here
}
int main() {
  int rows = 65536, columns = 50257;
  float *logits;
  cudaMalloc(&logits, (size_t)rows * columns * sizeof(float));
  clear<<<132, 256>>>(logits, rows, columns);
}
