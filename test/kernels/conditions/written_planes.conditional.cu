// The three components of a point are a stride apart.
// expect: conditional
// expect-condition: requires stride >= n
__global__ void place(float *points, int n, int stride) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  points[i] = 1;
  points[stride + i] = 2;
  points[2 * stride + i] = 3;
}
