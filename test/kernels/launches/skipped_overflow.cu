// The product is in a test that the host may skip, so it does not bound the size.
// expect: bug bounds
__global__ void mark(int n, int checked) {
  __shared__ int seen[4];
  seen[n > 100000 ? 4 : 0] = checked; // expect-here
}

void run(int n, int checked) {
  if (checked && n * 100000 > 7)
    return;
  mark<<<1, 1>>>(n, checked);
}
