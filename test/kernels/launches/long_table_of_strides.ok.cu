// expect: proved
__global__ void clear(float *rows, int pitch) {
  rows[blockIdx.x * pitch + threadIdx.x] = blockIdx.x;
}

void launch(float *rows) {
  for (int pitch = 64; pitch <= 320; pitch += 32)
    clear<<<4, 64>>>(rows, pitch);
}
