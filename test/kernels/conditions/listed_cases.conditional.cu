// The kernel lists two axes, and for any other all threads write one cell.
// expect: conditional
// expect-condition: requires axis == 0 || axis == 1
// gpuproof: block=8,8 grid=1
__global__ void number(int *out, int axis) {
  const int x = threadIdx.x, y = threadIdx.y;
  int at = 0;
  if (axis == 0) at = 8 * y + x;
  else if (axis == 1) at = 8 * x + y;
  out[at] = 8 * y + x;
}
