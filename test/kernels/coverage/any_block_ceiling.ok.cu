// The kernel rounds the runs of a row up in another way than the launch does.
// expect: proved
// gpuproof: requires w >= 1 && w <= 10000 && h >= 1 && h <= 1000
// gpuproof: requires gridDim.x == (w + blockDim.x - 1) / blockDim.x * h
// gpuproof: extent cells[w * h]
// gpuproof: covers cells
__global__ void number(int *cells, int w, int h) {
  int runs = (w - 1) / blockDim.x + 1;
  int x = blockIdx.x % runs * blockDim.x + threadIdx.x, y = blockIdx.x / runs;
  if (x >= w) return;
  cells[y * w + x] = x;
}
