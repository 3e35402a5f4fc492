// The two indices never choose the same buffer.
// expect: proved
__global__ void mirror(int *out, const int *in) { out[threadIdx.x] = in[31 - threadIdx.x]; }

void run(int rounds) {
  int *buffers[2];
  cudaMalloc(&buffers[0], 32 * sizeof(int));
  cudaMalloc(&buffers[1], 32 * sizeof(int));
  for (int i = 0; i < rounds; i++)
    mirror<<<1, 32>>>(buffers[i % 2], buffers[(i + 1) % 2]);
}
