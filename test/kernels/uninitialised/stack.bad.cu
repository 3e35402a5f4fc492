// One push only moves the top of the stack.
// expect: bug uninitialised
// gpuproof: block=32 grid=1
__global__ void stack(const int2 *children, int *out) {
  int stack[16], top = 0, sum = 0;
  stack[top++] = 0;
  while (top > 0) {
    int node = stack[--top]; // expect-here
    int2 next = children[node & 255]; // expect-here
    sum += node;
    if (top >= 14) continue;
    if (next.x > node) stack[top++] = next.x;
    if (next.y > node) top += 2;
  }
  out[threadIdx.x] = sum;
}
