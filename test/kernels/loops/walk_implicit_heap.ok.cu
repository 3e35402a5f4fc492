// A walk of an implicit tree of 31 nodes pushes at most once for each level.
// expect: proved
// gpuproof: block=32 grid=any
__global__ void walk(const float *key, int *out) {
  int stack[4], top = 0, node = 1, leaves = 0;
  for (;;) {
    if (node < 16) {
      if (key[node] > threadIdx.x) stack[top++] = 2 * node + 1;
      node = 2 * node;
    } else {
      ++leaves;
      if (top == 0) break;
      node = stack[--top];
    }
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = leaves;
}
