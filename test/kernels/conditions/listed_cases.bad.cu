// One of the cases that the kernel lists is wrong.
// expect: bug race
// gpuproof: block=8,8 grid=1
__global__ void number(int *out, int axis) {
  const int x = threadIdx.x, y = threadIdx.y;
  int at = 0;
  if (axis == 0) at = 8 * y + x;
  else if (axis == 1) at = 4 * x + y;
  out[at] = 8 * y + x; // expect-here
}
