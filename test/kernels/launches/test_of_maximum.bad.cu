// The number of rows is too involved to be stated, but the test on it is not.
// expect: bug race
int processors();

__global__ void accumulate(float *sums) { sums[blockIdx.x] += blockIdx.y; } // expect-here

void launch(float *sums, int columns) {
  const int rows = max(1, processors() / columns);
  if (rows != 1)
    accumulate<<<dim3(48, rows), 1>>>(sums);
}
