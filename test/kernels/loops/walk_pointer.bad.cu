// The top of the stack is a pointer.
// The push is not guarded.
// expect: bug bounds
// gpuproof: block=32 grid=any
__global__ void walk(const int2 *children, const float *size, int *out) {
  int stack[32], *top = stack, node = 0, visited = 0;
  for (;;) {
    ++visited;
    if (size[node] > 0.5f) {
      *top++ = children[node].y; // expect-here
      node = children[node].x;
    } else {
      if (top == stack) break;
      node = *--top;
    }
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = visited;
}
