// The correct twin of stack.bad.cu.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void stack(const int2 *children, int *out) {
  int stack[16], top = 0, sum = 0;
  stack[top++] = 0;
  while (top > 0) {
    int node = stack[--top];
    int2 next = children[node & 255];
    sum += node;
    if (top >= 14) continue;
    if (next.x > node) stack[top++] = next.x;
    if (next.y > node) stack[top++] = next.y;
  }
  out[threadIdx.x] = sum;
}
