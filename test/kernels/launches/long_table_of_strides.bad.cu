// These launches are merged into one. A condition must not rule out the one that is wrong.
// expect: bug race
__global__ void clear(float *rows, int pitch) {
  rows[blockIdx.x * pitch + threadIdx.x] = blockIdx.x; // expect-here
}

void launch(float *rows) {
  for (int pitch = 32; pitch <= 320; pitch += 32)
    clear<<<4, 64>>>(rows, pitch);
}
