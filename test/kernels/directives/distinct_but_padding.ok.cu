// expect: proved
// gpuproof: block=64 grid=1
// gpuproof: distinct slots >= 0
// gpuproof: distinct rows != -1
__global__ void store(const long *slots, const unsigned *rows, int *a, int *b) {
  if (slots[threadIdx.x] >= 0) a[slots[threadIdx.x]] = threadIdx.x;
  if (rows[threadIdx.x] != 0xffffffff) b[rows[threadIdx.x]] = threadIdx.x;
}
