// A pointer past the end of a row is no access, and neither is one that walks on into the next.
// expect: proved
// gpuproof: block=5 grid=1
__device__ int sum(const int *begin, const int *end) {
  int total = 0;
  for (int i = 0; i < end - begin; ++i)
    total += begin[i];
  return total;
}

__global__ void row_end_pointer(int *out) {
  __shared__ int tile[4][4];
  const int skip[2] = {0, 1};
  int t = threadIdx.x;
  for (int i = 0; i < 4 && t < 4; ++i)
    tile[t][i] = i;
  __syncthreads();
  out[t] = sum(&tile[0][0], &tile[0][t]) + sum(&tile[1][0], &tile[1][4]);
  out[t] += (&tile[0][4])[-1] + *(tile[0] + 6 + skip[t & 1]);
}
