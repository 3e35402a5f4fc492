// The inner loop has one iteration too many, so the planes of two threads meet.
// expect: bug race
// gpuproof: block=64
// gpuproof: requires rows > 0 && columns > 0 && n > 0
__global__ void unfold(float *out, int n, int rows, int columns) {
  int t = blockIdx.x * 64 + threadIdx.x;
  if (t >= n)
    return;
  float *plane = out + (t / 8) * rows * columns * 8 + t % 8;
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j <= columns; ++j, plane += 8)
      *plane = t; // expect-here
}
