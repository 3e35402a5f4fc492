// An int index into a matrix of open size. The proof lists the limit on rows * columns.
// expect: proved
// expect-need: gridDim.x * columns < 2^31
__global__ void clear(float *m, int columns) {
  for (int c = threadIdx.x; c < columns; c += blockDim.x) m[(int)blockIdx.x * columns + c] = 0;
}
void run(float *m, int rows, int columns) { clear<<<rows, 256>>>(m, columns); }
