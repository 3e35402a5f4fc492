// A linear index is taken apart into three.
// expect: proved
// gpuproof: block=64 grid=any
// gpuproof: requires nx >= 1 && nx <= 256 && ny >= 1 && ny <= 256 && nz >= 1 && nz <= 256
__global__ void cells(int *out, int nx, int ny, int nz) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= nx * ny * nz) return;
  int x = i % nx, y = i / nx % ny, z = i / (nx * ny);
  assert((z * ny + y) * nx + x == i);
  out[i] = x + y + z;
}
