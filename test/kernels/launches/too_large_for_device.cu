// The fallback is for sizes that the device has no room for, and only a small one overruns.
// expect: unknown
// expect-message: 'cudaDeviceGetAttribute'
__global__ void clear(int *rows, int n) {
  for (int i = 0; i < n; ++i)
    rows[threadIdx.x * n + i] = 0; // expect-here
}
void run(int n) {
  int room, *rows;
  cudaDeviceGetAttribute(&room, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  if (n * 128 < room)
    return;
  cudaMalloc(&rows, sizeof(int) * n * n);
  clear<<<1, 32>>>(rows, n);
}
