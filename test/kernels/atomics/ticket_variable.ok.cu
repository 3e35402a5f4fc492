// Each thread reserves as many slots as it has neighbours.
// expect: proved
// gpuproof: block=128 grid=any
__global__ void expand(const unsigned char *degree, int *count, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, k = degree[i];
  int first = atomicAdd(count, k);
  for (int j = 0; j < k; ++j) out[first + j] = i;
}
