// A sentinel at the bottom of the stack ends the walk.
// expect: proved
// gpuproof: block=32 grid=any
__global__ void walk(const int2 *children, const float *size, int *out) {
  int stack[8], top = 0, node = 0, visited = 0;
  stack[top++] = -1;
  while (node != -1) {
    ++visited;
    if (size[node] > 0.5f && top < 8) {
      stack[top++] = children[node].y;
      node = children[node].x;
    } else {
      node = stack[--top];
    }
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = visited;
}
