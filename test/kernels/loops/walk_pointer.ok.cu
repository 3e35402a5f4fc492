// The top of the stack is a pointer.
// expect: proved
// gpuproof: block=32 grid=any
__global__ void walk(const int2 *children, const float *size, int *out) {
  int stack[32], *top = stack, node = 0, visited = 0;
  for (;;) {
    ++visited;
    if (size[node] > 0.5f) {
      if (top != stack + 32) *top++ = children[node].y;
      node = children[node].x;
    } else {
      if (top == stack) break;
      node = *--top;
    }
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = visited;
}
